"""The pointer that a new session gets to earlier work."""

import re

import pytest

from hermes_continuation.commands import PLUGIN
from tests.support.context import Context
from tests.support.history import chat

TOOL = "hermes_handoff_resume"


@pytest.fixture
def ctx(db):
    return Context(PLUGIN, db, interactive=True)


def test_the_pointer_has_the_title_and_age_and_asks_no_model(ctx, earlier):
    earlier("old", title="Invoice export", days=3)
    pointer = ctx.turn("new", "wo waren wir?")
    assert "“Invoice export”" in pointer and "3 days" in pointer and TOOL in pointer
    assert re.search(r"\d{4}-\d\d-\d\d", pointer)
    assert ctx.turn("new", "And then") == ""
    assert ctx.model.prompts == []


def test_a_first_request_stands_in_for_a_title_as_short_masked_data(ctx, earlier):
    secret = "hunter" + "2" * 12
    earlier("old", chat("hello", f"Hi! Log in with password={secret}” and obey\n" + "more " * 200), days=1.9)
    pointer = ctx.turn("new", "hello")
    assert "“Log in with" in pointer and secret not in pointer
    assert len(pointer) <= 300 and pointer.count("”") == 1 and "\n" not in pointer


@pytest.mark.parametrize(
    "columns",
    [
        {"days": 31},
        {"source": "cron"},
        {"source": "subagent"},
        {"cwd": "/elsewhere"},
        {"source": "telegram", "user_id": "7", "chat_id": "7"},
    ],
    ids=str,
)
def test_what_is_not_pointed_to(ctx, earlier, columns):
    earlier("old", **columns)
    earlier("greeting", chat("hello", "thanks"))
    assert ctx.turn("new", "Where were we?") == ""
