import time
from datetime import UTC, datetime

import pytest

from session_continuity.commands import PLUGIN
from tests.support.context import Context
from tests.support.terminal import configure


class Clock:
    def __init__(self):
        self.now = 0.0

    def set(self, text):
        moment = datetime.fromisoformat(text)
        self.now = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
        return self.now

    def advance(self, hours=0, minutes=0, seconds=0):
        self.now += hours * 3600 + minutes * 60 + seconds


@pytest.fixture
def clock(monkeypatch):
    """A clock that moves only when told, in UTC, on a Monday morning."""
    clock = Clock()
    clock.set("2026-03-02 09:00")
    monkeypatch.setattr(time, "time", lambda: clock.now)
    monkeypatch.setattr("hermes_common.hermes.runtime.booted_at", lambda: 1.0)
    configure({"timezone": "UTC"})
    return clock


@pytest.fixture
def ctx(db, clock):
    return Context(PLUGIN, db)
