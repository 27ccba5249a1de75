"""The real plugins keep to hermes-common's rules on who may see which session."""

import pytest

from tests.support.context import Context
from tests.support.people import ANNS_PRIVATE_SESSIONS, SESSIONS, add_everyones_sessions, data, listed
from tests.support.plugins import CONTINUATION, CONTINUITY, SCRIBE


@pytest.fixture
def ctx(db):
    add_everyones_sessions(db)
    return Context(SCRIBE, db)


@pytest.mark.parametrize(
    ("who", "visible"),
    [
        ({}, set(SESSIONS)),
        ({"sender": "ann"}, ANNS_PRIVATE_SESSIONS),
        ({"sender": "ann", "group": "team", "thread": "7"}, {"ann-thread-7"}),
        ({"sender": "eve", "group": "team"}, set()),
    ],
    ids=["owner", "private", "thread", "new"],
)
def test_each_caller_sees_only_their_own_titles(ctx, who, visible):
    assert listed(ctx.slash("list --json", **who)) == visible
    assert {name for name in SESSIONS if f"Title of {name}" in ctx.slash(f"show {name}", **who)} == visible


@pytest.mark.parametrize("name", ["bob-dm", "bob-d", "Title of bob-dm", "TITLE OF BOB-DM"])
def test_no_way_of_naming_reaches_another_persons_title(ctx, name):
    assert "No session matches" in ctx.slash(f"show {name}", sender="ann")
    assert data(ctx.slash(f"show {name} --json", sender="bob"))["id"] == "bob-dm"


def test_a_whole_id_wins_over_the_ids_that_start_with_it(ctx, terminal):
    made = terminal.json(CONTINUATION, "create", "--session", "ann-dm", "--no-model")
    assert "ann-dm" in made["resume_prompt"]
    assert "ann-dm-topic" not in made["resume_prompt"]


def test_a_switch_in_one_thread_leaves_the_others_alone(ctx):
    def titling(thread):
        reply = ctx.slash("status --json", sender="ann", group="team", thread=thread)
        return data(reply)["automatic_titles"]

    ctx.slash("off", sender="ann", group="team", thread="7")
    assert titling("7").startswith("off")
    assert titling("8") == "on"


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
