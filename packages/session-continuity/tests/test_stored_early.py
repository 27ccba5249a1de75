"""Hermes 0.22's TUI and Desktop store a message before its turn begins."""

import time

from session_continuity.commands import PLUGIN
from tests.support.context import Context
from tests.support.history import chat, user


def test_the_message_just_sent_does_not_hide_the_gap(db):
    db.add("s", chat("Plan the survey"), at=time.time() - 7 * 3600, source="desktop")
    db.append("s", user("Carry on"), at=time.time() - 5)
    assert "BROKEN" in Context(PLUGIN, db).turn("s", "Carry on", platform="desktop")
