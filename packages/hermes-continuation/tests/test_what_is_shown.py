"""A prompt, a listing and a preview say each thing once, and say whose it is."""

import pytest

from hermes_continuation.commands import PLUGIN
from tests.support.brief_model import Reader, Rule
from tests.support.context import Context
from tests.support.history import chat, edit, user
from tests.support.packets import packet_in, section
from tests.support.terminal import Model

ONE_OFF = "Don't print that long log again"
LAST_THREE = ("Add a header row", "Sort by customer", "Round the totals")
SAID = ("Export the invoices. Never touch prod.db", ONE_OFF, *LAST_THREE, "thanks")


def own_words(packet):
    return section(packet["resume_prompt"], "The user's own words")


def opening(packet):
    return packet["resume_prompt"].partition("\n#")[0]


def test_once_the_rules_are_read_only_the_last_requests_are_quoted(packet_of):
    words = own_words(packet_of(chat(*SAID), model=Model(Reader(rules=["Never touch prod.db"]))))
    assert [line.partition(": ")[2] for line in words.splitlines()] == list(LAST_THREE)


def test_a_model_that_finds_no_rule_hides_no_likely_one(packet_of):
    assert "Never touch prod.db" in own_words(packet_of(chat(*SAID), model=Model(Reader())))


def test_the_opening_names_only_what_a_model_wrote(packet_of, create):
    assert "model" not in opening(packet_of(chat(*SAID)))
    reader = Reader(open=["Check the totals"], facts=["Totals are rounded"])
    assert "A model's reading gave the goal, open items and facts." in opening(create(model=Model(reader)))
    assert "A model's reading gave the open items and facts." in opening(create("--goal", "Ship it"))


@pytest.mark.parametrize("quoted", ["push anything", "Don't push anything.", "Fix it. Don't push anything."])
def test_a_dropped_guess_that_the_model_ends_too_is_listed_once(db, project, quoted):
    db.add("s", chat("Fix it. Don't push anything.", "pushing is fine again"), cwd=str(project))
    ctx = Context(PLUGIN, db, Model(Reader(rules=[Rule(quoted, ended_by="pushing is fine again")])))
    ctx.slash("rules --no-model", "s")
    assert "is dropped" in ctx.slash("rules drop 1", "s")
    listing = ctx.slash("rules", "s")
    assert listing.count("push anything") == 1
    assert "push anything" in listing.partition("Ended:")[2]


def test_a_preview_calls_only_a_read_or_typed_goal_a_goal(db, project):
    db.add("s", user("Make the dates ISO"), edit("export.py"), cwd=str(project))
    ctx = Context(PLUGIN, db, Model(Reader(goal="Export invoices")))
    assert "\nLatest request that led to work: Make the dates ISO" in ctx.slash("prepare", "s")
    assert "\nGoal: Ship" in ctx.slash("prepare --goal Ship", "s")
    ctx.slash("create", "s")
    assert "\nGoal: Export invoices" in ctx.slash("prepare", "s")


def test_an_unread_second_session_keeps_the_language_and_what_was_open(db, project):
    ctx = Context(PLUGIN, db, Model(Reader(open=["Summen prüfen"], language="German")))
    ctx.turn("first", "Exportiere die Rechnungen", cwd=str(project))
    ctx.slash("create", "first")
    ctx.turn("second", "weiter", cwd=str(project))
    packet = packet_in(ctx.slash("create --no-model --json", "second"))
    assert "The user writes in German." in opening(packet)
    assert packet["task_state"]["next_recommended_task"].startswith("What was open may be settled.")


def test_an_answer_from_before_the_latest_message_says_so(packet_of):
    assert "from before" not in packet_of(chat(*SAID))["resume_prompt"]
    assert "last answer (from before" in packet_of(chat(*SAID), user("Now email it"))["resume_prompt"]
