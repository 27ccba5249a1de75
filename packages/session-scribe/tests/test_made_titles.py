"""Titles that Hermes makes up and marks as the user's."""

import pytest

from session_scribe.commands import PLUGIN
from tests.support.context import Context
from tests.support.history import chat
from tests.support.terminal import Model

TRIP = chat(*(f"Plan day {day} of the Lisbon trip" for day in range(1, 21)))
BRANCH = {"parent_session_id": "parent", "model_config": '{"_branched_from": "parent"}'}
LONG_LINE = "Restore the NAS backup from last week, and then check every single folder"


def is_automatic(terminal):
    return terminal.json(PLUGIN, "show", "s")["origin"] == "hermes-derived"


@pytest.mark.parametrize(
    ("title", "columns", "expected"),
    [
        ("Plan #2", BRANCH, True),
        ("branch", BRANCH, True),
        ("handoff-s", {}, True),
        ("Plan #2", {}, False),
        ("Plan #2", {"parent_session_id": "parent"}, False),
        ("Plan #7", BRANCH, False),
        ("Plan #1", BRANCH, False),
        ("Budget #2", BRANCH, False),
        ("branch", {}, False),
        (f"Imported from Codex CLI: {LONG_LINE[:59]}…", {"source": "codex-cli"}, True),
        ("Imported from Codex CLI: my notes", {"source": "codex-cli"}, False),
        (f"Imported from Codex CLI: {LONG_LINE[:59]}…", {}, False),
    ],
)
def test_t26_only_exactly_what_hermes_writes_is_automatic(any_db, terminal, title, columns, expected):
    any_db.add("parent", TRIP, title="Plan", title_source="user")
    any_db.add("s", chat(f"{LONG_LINE}\nThanks"), title=title, title_source="user", **columns)
    assert is_automatic(terminal) is expected


def test_t26_a_branch_gets_a_title_for_what_follows_the_copy(any_db, terminal):
    any_db.add("parent", TRIP, title="Lisbon trip", title_source="user")
    any_db.add("s", TRIP, title="Lisbon trip #2", title_source="user", **BRANCH)
    terminal.json(PLUGIN, "rename", "parent", "Holiday")
    ctx = Context(
        PLUGIN, any_db, Model(lambda prompt: "Lisbon days" if "Lisbon" in prompt else "NAS restore")
    )
    for _ in range(6):
        ctx.turn("s", "Restore the NAS backup")
    assert (any_db.title("parent"), any_db.title("s")) == ("Holiday", "NAS restore")


def test_t26_an_import_is_retitled_and_is_a_persons_if_typed_back(new_db, terminal):
    stock = "Imported from Claude Code: hello"
    rows = chat("hello", "Fix the code that Claude imported")
    new_db.add("s", rows, source="claude-code", title=stock, title_source="user")
    terminal.json(PLUGIN, "audit", "--apply", model=Model("Import fix"))
    assert new_db.title("s") == "Import fix"
    terminal.json(PLUGIN, "undo")
    assert new_db.title("s") == stock and is_automatic(terminal)
    terminal.json(PLUGIN, "retitle", "s", model=Model("Import fix"))
    new_db.retitle("s", stock)
    assert not is_automatic(terminal)


def test_r32_an_audit_counts_unknown_titles_and_repairs_them_when_asked(any_db, terminal):
    any_db.add("s", chat("Restore the NAS backup"), title="Friendly greeting")
    for flags in ([], ["--apply"]):
        said = terminal.run(PLUGIN, "audit", "--no-model", *flags).out
        assert "Skipped 1 title of unknown origin" in said and "audit --include-unknown" in said
    terminal.json(PLUGIN, "audit", "--apply", "--include-unknown", model=Model("NAS restore"))
    assert any_db.title("s") == "NAS restore"
