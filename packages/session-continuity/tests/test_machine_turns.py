"""A turn with no person in it doesn't end their absence."""

import pytest

from session_continuity.commands import PLUGIN
from tests.support.context import Context
from tests.support.history import agent, chat, user

pytestmark = pytest.mark.parametrize(
    "wakeup",
    [
        "[Heartbeat — recurring instruction, fires every 1h]\nCheck the build",
        "[/loop wakeup #3, every 1h]\nRecurring task: check the build",
        "[System note: The previous turn was interrupted by a gateway restart; it is back.]",
    ],
)


def test_c18_the_person_was_away_all_along(db, clock, wakeup):
    ctx = Context(PLUGIN, db)
    ctx.turn("s", "Start")
    clock.advance(hours=9)
    note = ctx.turn("s", wakeup)
    assert "RECOVERED" in note if "restart" in wakeup else note == ""
    assert "9 h earlier" in ctx.turn("s", "Back")


def test_c18_also_when_only_hermes_history_tells(db, clock, wakeup):
    db.add("s", chat("Start"), at=clock.now - 1)
    clock.advance(hours=9)
    db.append("s", user(wakeup), agent("All green."), at=clock.now - 60)
    assert "9 h earlier" in Context(PLUGIN, db).turn("s", "Back")
