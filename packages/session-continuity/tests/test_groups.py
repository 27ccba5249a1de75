"""A group learns nothing of when someone wrote in private."""

import pytest

from tests.support.people import data

PRIVATE = {"platform": "telegram", "sender": "1"}
GROUP = PRIVATE | {"chat_id": "g", "chat_type": "group"}


@pytest.fixture
def spoke_in_both(ctx, clock):
    """In the group at 09:00 and in private at 14:17. It is now 15:00."""
    ctx.turn("family", "Dinner on Saturday", **GROUP)
    clock.set("2026-03-02 14:17")
    ctx.turn("private", "Find a ring", **PRIVATE)
    clock.set("2026-03-02 15:00")


@pytest.mark.parametrize("session_id", ["family", "family-anew"])
def test_the_note_goes_by_the_groups_clock(ctx, spoke_in_both, session_id):
    note = ctx.turn(session_id, "Back", **GROUP)
    assert "BROKEN" in note and "09:00" in note
    assert "14:17" not in note and "43 min" not in note


def test_a_first_note_in_a_group_is_the_same_whatever_was_said_in_private(ctx, clock):
    ctx.turn("private", "Find a ring", **PRIVATE)
    clock.advance(minutes=5)
    assert ctx.turn("one", "Hi", **GROUP) == ctx.turn("other", "Hi", **GROUP | {"sender": "2"})


def test_a_private_chat_still_goes_by_the_persons_clock(ctx, clock, spoke_in_both):
    ctx.turn("family", "Back", **GROUP)
    clock.advance(hours=1)
    assert "The user last spoke 15:00" in ctx.turn("private", "Back", **PRIVATE)


def test_check_answers_from_the_conversations_clock(ctx, clock, spoke_in_both):
    assert "2026-03-02 09:00, 6 h ago" in ctx.slash("", "family", sender="1", group="g")
    found = data(ctx.slash("check --json", "family", sender="1", group="g"))
    assert found["last_message_ts"] == found["last_activity_ts"] == clock.now - 6 * 3600
    assert "never" in ctx.slash("", sender="1", group="elsewhere")


def test_history_is_for_a_private_chat(ctx, spoke_in_both):
    assert "Ask in a private chat" in ctx.slash("history", "family", sender="1", group="g")
