"""The advisory for programs that run Hermes."""

from typing import Any

from hermes_common.language import hermes_language
from hermes_common.profile import Profile

from ..commands import PLUGIN
from ..evidence.record import Record
from .advisory import Metrics, measure, payload


def advisory_for(
    session_id: str, messages: int | None, tool_calls: int | None, minutes: float | None
) -> dict[str, Any] | None:
    profile = Profile.active(PLUGIN)
    with profile.history() as history:
        session = history.session(session_id) if session_id else None
        metrics = measure(Record(history.conversation(session))) if session else Metrics()
    given = {"messages": messages, "tool_calls": tool_calls, "minutes": minutes}
    counts: dict[str, Any] = {name: int(value) for name, value in given.items() if value is not None}
    return payload(metrics._replace(**counts), profile.settings.advisory, hermes_language(profile.config))
