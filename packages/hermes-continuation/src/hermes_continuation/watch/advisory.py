"""Measuring a session, and whether it is long enough to hand off."""

from typing import Any, NamedTuple

from hermes_common.clock import active_seconds

from ..evidence.record import Record
from ..messages import Line, joined, line
from ..settings import Advisory

ADVISE, RESTART = 1, 2
LEVEL_NAMES = ("observe", "advise", "recommend")


class Metrics(NamedTuple):
    messages: int = 0
    tool_calls: int = 0
    minutes: int = 0  # active ones
    compactions: int = 0
    todos_done: int = 0
    todos_total: int = 0
    step_in_progress: bool = False


def measure(record: Record) -> Metrics:
    conversation, todos = record.conversation, record.todos
    return Metrics(
        messages=len(conversation.messages),
        tool_calls=len(record.steps),
        minutes=int(active_seconds(conversation.exchanges()) // 60),
        compactions=conversation.compactions,
        todos_done=len(todos["completed"]),
        todos_total=sum(len(items) for state, items in todos.items() if state != "cancelled"),
        step_in_progress=bool(todos["in_progress"]),
    )


def signals(metrics: Metrics, limits: Advisory) -> dict[str, int]:
    """Each threshold that is reached, with its level."""

    def reached(messages: int, tool_calls: int) -> bool:
        return metrics.messages >= messages and metrics.tool_calls >= tool_calls

    found = {}
    if reached(limits.restart_messages, limits.restart_tool_calls):
        found["very_long_session"] = RESTART
    elif reached(limits.advise_messages, limits.advise_tool_calls):
        found["long_session"] = ADVISE
    if metrics.compactions >= limits.restart_compactions:
        found["repeated_compaction"] = RESTART
    return found


def level(metrics: Metrics, limits: Advisory) -> int:
    return max(signals(metrics, limits).values(), default=0)


def should_wait(metrics: Metrics, held_turns: int, held_done: int, limits: Advisory) -> bool:
    """A handoff is best made between steps. `held_done` is how many were done when the wait began."""
    finished_one = held_turns > 0 and metrics.todos_done > held_done
    return metrics.step_in_progress and not finished_one and held_turns < limits.max_wait_turns


def roughly(number: int) -> int:
    return number if number < 10 else number // 5 * 5 if number < 50 else number // 10 * 10


def notice(metrics: Metrics, limits: Advisory) -> list[Line]:
    found = signals(metrics, limits)
    if "repeated_compaction" in found:
        cause = line("notice.compacted", compactions=metrics.compactions)
    else:
        cause = line("notice.size", messages=roughly(metrics.messages), calls=roughly(metrics.tool_calls))
    return [
        line("notice.restart" if level(metrics, limits) == RESTART else "notice.advise"),
        cause,
        line("notice.next"),
    ]


def payload(metrics: Metrics, limits: Advisory, language: str) -> dict[str, Any] | None:
    found = signals(metrics, limits)
    if not found:
        return None
    return {
        "level": LEVEL_NAMES[max(found.values())],
        "restart_recommended": RESTART in found.values(),
        "handoff_recommended": True,
        "metrics": {
            "message_count": metrics.messages,
            "tool_call_count": metrics.tool_calls,
            "elapsed_minutes": metrics.minutes,
            "compaction_count": metrics.compactions,
        },
        "task_execution": {
            "completion_percent": 100 * metrics.todos_done // metrics.todos_total
            if metrics.todos_total
            else None,
            "step_in_progress": metrics.step_in_progress,
        },
        "signals": list(found),
        "reasons": [line(f"signal.{name}").text(language) for name in found],
        "handoff_prompt": joined(notice(metrics, limits), language),
    }
