"""The advisory that `doctor` reports, and that programs which run Hermes ask for."""

from hermes_common.hermes.runtime import active_profile

from ..advice.due import Due, Urgency
from ..api.assess import session_due
from ..info import INFO
from ..phrases import Phrases, phrases_in
from ..wording import due_notice, reasons


def advisory_for(
    session_id: str, messages: int | None, tool_calls: int | None, minutes: float | None
) -> dict[str, object] | None:
    profile = active_profile(INFO)
    due = session_due(profile, session_id, messages=messages, tool_calls=tool_calls, minutes=minutes)
    return advisory_json(due, phrases_in(profile.locale))


def advisory_json(due: Due, phrases: Phrases) -> dict[str, object] | None:
    if not due.signals:
        return None
    size = due.size
    return {
        "level": due.urgency.name.lower(),
        "restart_recommended": due.urgency == Urgency.RECOMMEND,
        "handoff_recommended": True,
        "metrics": {
            "message_count": size.messages,
            "tool_call_count": size.tool_calls,
            "elapsed_minutes": size.minutes,
            "compaction_count": size.compactions,
        },
        "task_execution": {
            "completion_percent": 100 * size.todos_done // size.todos_total if size.todos_total else None,
            "step_in_progress": size.step_in_progress,
        },
        "signals": list(due.signals),
        "reasons": reasons(due.signals, phrases),
        "handoff_prompt": due_notice(due, phrases),
    }
