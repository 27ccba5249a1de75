"""Measuring a session, and whether it is long enough to hand off."""

from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING

from hermes_common.base.clock import active_seconds
from hermes_common.conversation.turn import Turn

from ..settings import Advisory
from .levels import Signal

if TYPE_CHECKING:
    from ..evidence.record import SessionRecord

_ROWS_OF_A_REPLY = 4  # with those that the gateway stores beside it


class Urgency(IntEnum):
    """The numbers are stored, and the names are reported."""

    OBSERVE = 0
    ADVISE = 1
    RECOMMEND = 2  # a restart


@dataclass(frozen=True, kw_only=True)
class SessionSize:
    messages: int = 0
    tool_calls: int = 0
    minutes: int = 0  # active ones
    compactions: int = 0
    todos_done: int = 0
    todos_total: int = 0
    step_in_progress: bool = False


@dataclass(frozen=True)
class Due:
    size: SessionSize
    signals: tuple[Signal, ...]  # the thresholds that it has reached

    @property
    def urgency(self) -> Urgency:
        if "very_long_session" in self.signals or "repeated_compaction" in self.signals:
            return Urgency.RECOMMEND
        return Urgency.ADVISE if self.signals else Urgency.OBSERVE


def measure(record: "SessionRecord") -> SessionSize:
    conversation = record.conversation
    todos = record.todos
    return SessionSize(
        messages=len(conversation.messages),
        tool_calls=len(conversation.own_steps),
        minutes=int(active_seconds(conversation.exchanges()) // 60),
        compactions=conversation.compactions,
        todos_done=len(todos.completed),
        todos_total=len(todos.completed) + len(todos.in_progress) + len(todos.pending),
        step_in_progress=bool(todos.in_progress),
    )


def how_due(size: SessionSize, limits: Advisory) -> Due:
    signals: list[Signal] = []
    if size.messages >= limits.restart_messages and size.tool_calls >= limits.restart_tool_calls:
        signals.append("very_long_session")
    elif size.messages >= limits.advise_messages and size.tool_calls >= limits.advise_tool_calls:
        signals.append("long_session")
    if size.compactions >= limits.restart_compactions:
        signals.append("repeated_compaction")
    return Due(size, tuple(signals))


def is_plainly_short(turn: Turn, limits: Advisory) -> bool:
    """Whether the session is below every threshold after this turn, given that it called no tool."""
    if turn.may_be_compacted or turn.live_history is None:
        return False
    fewest = min(limits.advise_messages, limits.restart_messages)
    return turn.live_history.messages() + _ROWS_OF_A_REPLY < fewest


def should_wait(size: SessionSize, limits: Advisory, *, held_turns: int, held_done: int) -> bool:
    """A handoff is best made between steps. `held_done` is how many were done when the wait began."""
    finished_one = held_turns > 0 and size.todos_done > held_done
    return size.step_in_progress and not finished_one and held_turns < limits.max_wait_turns
