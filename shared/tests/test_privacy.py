"""Who may see which session, as `/scribe` and the agent's terminal show it."""

import json
import sys
from types import SimpleNamespace

import pytest

from tests.support.context import Context, message_source
from tests.support.hermes import CONTINUATION, CONTINUITY, SCRIBE
from tests.support.history import chat

SESSIONS = {
    # id: (platform, user, chat, thread)
    "ann-dm": ("telegram", "ann", "dm-ann", None),
    "ann-dm-topic": ("telegram", "ann", "dm-ann", "5"),
    "ann-old": ("telegram", "ann", None, None),
    "ann-group": ("telegram", "ann", "team", None),
    "ann-thread-7": ("telegram", "ann", "team", "7"),
    "ann-thread-8": ("telegram", "ann", "team", "8"),
    "ann-discord": ("discord", "ann", "dm-ann", None),
    "bob-dm": ("telegram", "bob", "dm-bob", None),
    "bob-group": ("telegram", "bob", "team", None),
    "nobody-group": ("telegram", None, "team", None),
    "terminal": ("cli", None, None, None),
}
ANNS_PRIVATE_SESSIONS = {"ann-dm", "ann-dm-topic", "ann-old"}


@pytest.fixture
def ctx(db):
    for name, (platform, user, place, thread) in SESSIONS.items():
        db.add(
            name,
            chat("Plan the trip"),
            title=f"Title of {name}",
            source=platform,
            user_id=user,
            chat_id=place,
            chat_type="group" if place == "team" else "dm",
            thread_id=thread,
        )
    return Context(SCRIBE, db)


def data(reply):
    return json.loads(reply.strip("`\n"))


def listed(reply):
    return {session["id"] for session in data(reply)["sessions"]}


@pytest.mark.parametrize(
    ("who", "visible"),
    [
        ({}, set(SESSIONS)),
        ({"sender": "ann"}, ANNS_PRIVATE_SESSIONS),
        ({"sender": "ann", "group": "team"}, {"ann-group"}),
        ({"sender": "ann", "group": "team", "thread": "7"}, {"ann-thread-7"}),
        ({"sender": "ann", "platform": "discord"}, {"ann-discord"}),
        ({"sender": "bob", "group": "team"}, {"bob-group"}),
        ({"sender": "eve", "group": "team"}, set()),
        ({"sender": "eve", "group": "team", "session_id": "bob-group"}, {"bob-group"}),
    ],
    ids=["owner", "private", "group", "thread", "other platform", "other person", "new", "shared session"],
)
def test_each_caller_sees_only_their_own_sessions(ctx, who, visible):
    assert listed(ctx.slash("list --json", **who)) == visible
    by_id = {name for name in SESSIONS if "Title of" in ctx.slash(f"show {name}", **who)}
    assert by_id == visible


@pytest.mark.parametrize("name", ["bob-dm", "bob-d", "Title of bob-dm", "TITLE OF BOB-DM"])
def test_no_way_of_naming_reaches_another_persons_session(ctx, name):
    assert "No session matches" in ctx.slash(f"show {name}", sender="ann")
    assert data(ctx.slash(f"show {name} --json", sender="bob"))["id"] == "bob-dm"


def test_an_ambiguous_prefix_names_no_other_persons_session(ctx):
    assert "several sessions" in ctx.slash("show ann", sender="ann")
    assert "No session matches" in ctx.slash("show ann", sender="bob")


def test_a_whole_id_wins_over_the_ids_that_start_with_it(ctx, terminal):
    made = terminal.json(CONTINUATION, "create", "--session", "ann-dm", "--no-model")
    assert "ann-dm" in made["resume_prompt"]
    assert "ann-dm-topic" not in made["resume_prompt"]


def test_a_compacted_away_part_is_not_listed(ctx):
    ctx.db.add("part", chat("Plan the trip"), title="An earlier part", end_reason="compression")
    assert listed(ctx.slash("list --json")) == set(SESSIONS)


def test_people_with_no_id_are_not_one_person(ctx):
    source = message_source(None, group="team")
    assert listed(ctx.slash_as_told("list --json", source=source)) == set()
    assert "No session matches" in ctx.slash_as_told("show nobody-group", source=source)


def test_a_switch_in_one_thread_leaves_the_others_alone(ctx):
    def titling(thread):
        reply = ctx.slash("status --json", sender="ann", group="team", thread=thread)
        return data(reply)["automatic_titles"]

    ctx.slash("off", sender="ann", group="team", thread="7")
    assert titling("7").startswith("off")
    assert titling("8") == "on"


@pytest.mark.parametrize(
    ("told", "visible"),
    [
        ({"platform": "tui"}, set(SESSIONS)),
        ({"source": message_source("ann", platform="local")}, set(SESSIONS)),
        (
            {"source": message_source("ann", platform=SimpleNamespace(value="telegram"))},
            ANNS_PRIVATE_SESSIONS,
        ),
        ({"source": message_source("ann", platform=None)}, set()),
        ({"platform": "telegram"}, set()),
        ({"platform": "telegram", "session_id": "bob-dm"}, {"bob-dm"}),
    ],
    ids=["terminal", "local source", "platform enum", "no platform", "no sender", "only a session"],
)
def test_a_caller_gets_no_more_than_hermes_vouches_for(ctx, told, visible):
    assert listed(ctx.slash_as_told("list --json", **told)) == visible


def test_the_gateway_hook_says_who_typed_a_command_and_only_that_one(ctx):
    assert listed(ctx.slash_through_gateway("list --json", message_source("ann"))) == ANNS_PRIVATE_SESSIONS
    assert listed(ctx.slash_through_gateway("list --json", message_source("bob"))) == {"bob-dm"}
    assert listed(ctx.slash_as_told("list --json")) == set()


@pytest.mark.parametrize("knows_profiles", [False, True])
def test_this_session_in_a_gateway_is_the_senders_own(ctx, monkeypatch, knows_profiles):
    keys = SimpleNamespace(build_session_key=lambda source, **_: source.user_id)
    monkeypatch.setitem(sys.modules, "gateway.session", keys)
    prefix = "work:" if knows_profiles else ""
    entries = [
        SimpleNamespace(session_key=f"{prefix}bob", session_id="bob-dm"),
        SimpleNamespace(session_key=f"{prefix}ann", session_id="ann-dm"),
    ]
    store = SimpleNamespace(config=None, list_sessions=lambda: entries)
    if knows_profiles:
        store._generate_session_key = lambda source: f"work:{source.user_id}"
    reply = ctx.slash_through_gateway("show --json", message_source("ann"), store)
    assert data(reply)["id"] == "ann-dm"


def test_a_tui_with_several_sessions_open_is_not_guessed_at(db):
    ctx = Context(CONTINUATION, db)
    ctx.turn("first", "Plan the trip", platform="tui")
    assert "Plan the trip" in ctx.slash("prepare")
    ctx.turn("second", "Bake some bread", platform="tui")
    assert "doesn't say which" in ctx.slash("create")
    assert "Bake some bread" in ctx.slash("prepare", "second")
    ctx.fire("on_session_finalize", session_id="first", platform="tui")
    assert "Bake some bread" in ctx.slash("prepare")


def test_the_prompt_loop_says_which_session_is_open(db):
    ctx = Context(CONTINUATION, db, interactive=True)
    ctx.turn("first", "Plan the trip")
    ctx.turn("second", "Bake some bread")
    assert "Bake some bread" in ctx.slash("prepare")


@pytest.mark.parametrize(
    "columns",
    [{"source": "subagent"}, {"source": "cli", "model_config": '{"_delegate_from": "ann-dm"}'}],
    ids=["by source", "by config"],
)
def test_a_subagent_sees_what_the_person_who_started_it_sees(ctx, terminal, monkeypatch, columns):
    ctx.db.add("helper", parent_session_id="ann-dm", **columns)
    ctx.db.add("its-helper", parent_session_id="helper", **columns)
    monkeypatch.setenv("HERMES_SESSION_ID", "its-helper")
    assert listed(terminal.run(SCRIBE, "list", "--json").out) == ANNS_PRIVATE_SESSIONS


def test_a_subagent_whose_parent_is_gone_sees_nothing(ctx, terminal, monkeypatch):
    ctx.db.add("helper", source="subagent", parent_session_id="deleted")
    monkeypatch.setenv("HERMES_SESSION_ID", "helper")
    assert listed(terminal.run(SCRIBE, "list", "--json").out) == set()


def test_the_agent_in_a_thread_sees_that_thread_only(ctx, terminal, monkeypatch):
    monkeypatch.setenv("HERMES_SESSION_ID", "ann-thread-7")
    assert listed(terminal.run(SCRIBE, "list", "--json").out) == {"ann-thread-7"}


def test_one_persons_activity_is_not_anothers(db):
    ctx = Context(CONTINUITY, db)
    ctx.turn("first", "Hello", platform="telegram", sender="ann")
    assert data(ctx.slash("check --json", sender="ann"))["last_message_ts"] > 0
    assert data(ctx.slash("check --json", sender="bob"))["last_message_ts"] == 0
    assert data(ctx.slash("check --json"))["last_message_ts"] == 0


def test_the_owner_is_one_person_in_every_kind_of_terminal(db, terminal):
    Context(CONTINUITY, db).turn("first", "Hello", platform="tui")
    db.sql("DELETE FROM messages")  # so only the plugin's own record can tell
    assert terminal.json(CONTINUITY, "check")["last_message_ts"] > 0


def test_a_branch_belongs_to_whoever_made_it_and_not_to_its_parent(ctx, terminal, monkeypatch):
    place = {"source": "telegram", "user_id": "bob", "chat_id": "dm-bob", "chat_type": "dm"}
    ctx.db.add("branch", parent_session_id="terminal", **place)
    monkeypatch.setenv("HERMES_SESSION_ID", "branch")
    assert listed(terminal.run(SCRIBE, "list", "--json").out) == {"bob-dm"}
