"""The levels that `doctor`, `prepare` and `watch` report, and the signals behind them."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Literal

from ..settings import AutoWatch

if TYPE_CHECKING:
    from ..packet.inputs import GatheredEvidence
    from ..packet.model import Verification

Level = Literal["observe", "advise", "prepare", "block"]
Signal = Literal[
    "private_key_detected",
    "sensitive_value_redacted",
    "explicit_request",
    "auto_task_state_disabled",
    "dialogue_context_found",
    "dialogue_context_unavailable",
    "missing_required_prepare_input",
    "task_state_available",
    "plugin_mode",
    "git_state_incomplete",
    "dirty_git_state",
    "failing_gates",
    "not_run_gates",
    "known_blockers",
    "safety_boundaries",
    "long_session",
    "very_long_session",
    "repeated_compaction",
    "watch_tool_calls_threshold",
    "watch_elapsed_minutes_threshold",
    "watch_dirty_threshold",
]

_NOT_READY: set[Signal] = {"git_state_incomplete", "failing_gates", "not_run_gates"}
# Any of these is a reason to hand off. The other signals only inform.
_ADVISING: set[Signal] = _NOT_READY | {
    "explicit_request",
    "dirty_git_state",
    "known_blockers",
    "safety_boundaries",
    "missing_required_prepare_input",
    "long_session",
    "very_long_session",
    "repeated_compaction",
}


def present(conditions: Mapping[Signal, bool]) -> list[Signal]:
    return [signal for signal, holds in conditions.items() if holds]


def state_signals(found: "GatheredEvidence", gates: "Verification") -> list[Signal]:
    """A conversation with no project lacks nothing by having no git."""
    return present(
        {
            "task_state_available": not found.notes.is_empty,
            "plugin_mode": found.project is None,
            "git_state_incomplete": bool(found.project and found.repo.problem),
            "dirty_git_state": bool(found.repo.changes),
            "failing_gates": bool(gates.failing_gates),
            "not_run_gates": bool(gates.not_run_gates),
            "known_blockers": bool(found.notes.known_blockers),
            "safety_boundaries": bool(found.notes.do_not_touch),
        }
    )


def level_of(signals: Sequence[Signal], *, has_goal_and_next: bool) -> Level:
    if "private_key_detected" in signals:
        return "block"
    if has_goal_and_next and _NOT_READY.isdisjoint(signals):
        return "prepare"
    return "advise" if _ADVISING.intersection(signals) else "observe"


def watch_signals(
    limits: AutoWatch, *, tool_calls: int, minutes: int, changed_files: int, dirty_threshold: int
) -> list[Signal]:
    return present(
        {
            "watch_tool_calls_threshold": tool_calls >= limits.tool_calls_threshold,
            "watch_elapsed_minutes_threshold": minutes >= limits.elapsed_minutes_threshold,
            "watch_dirty_threshold": changed_files >= max(dirty_threshold, 1),
        }
    )
