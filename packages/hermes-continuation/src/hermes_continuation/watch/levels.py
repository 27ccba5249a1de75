"""0.3's levels and signals: `observe`, `advise`, `prepare` and `block`."""

from collections.abc import Mapping, Sequence
from typing import Any

from hermes_common.git import Repo

from ..settings import AutoWatch

# Any of these is a reason to hand off. The other signals only inform.
_ADVISING = frozenset(
    (
        *("explicit_request", "git_state_incomplete", "dirty_git_state", "failing_gates", "not_run_gates"),
        *("known_blockers", "safety_boundaries", "missing_required_prepare_input"),
        *("long_session", "very_long_session", "repeated_compaction"),
    )
)


def state_signals(
    repo: Repo | None, gates: Mapping[str, Sequence[str]], documents: Mapping[str, Any]
) -> list[str]:
    """`repo` is None for a conversation with no project, which lacks nothing by having no git."""
    found = {
        "task_state_available": documents,
        "plugin_mode": repo is None,
        "git_state_incomplete": repo and repo.problem,
        "dirty_git_state": repo and repo.changes,
        "failing_gates": gates["failing_gates"],
        "not_run_gates": gates["not_run_gates"],
        "known_blockers": documents.get("known_blockers"),
        "safety_boundaries": documents.get("do_not_touch"),
    }
    return [name for name, present in found.items() if present]


def level(signals: Sequence[str], *, has_goal_and_next: bool) -> str:
    if "private_key_detected" in signals:
        return "block"
    if has_goal_and_next and not {"git_state_incomplete", "failing_gates", "not_run_gates"} & set(signals):
        return "prepare"
    return "advise" if _ADVISING & set(signals) else "observe"


def watch_signals(
    tool_calls: int, minutes: int, changed: int, dirty_threshold: int, limits: AutoWatch
) -> list[str]:
    reached = {
        "watch_tool_calls_threshold": tool_calls >= limits.tool_calls_threshold,
        "watch_elapsed_minutes_threshold": minutes >= limits.elapsed_minutes_threshold,
        "watch_dirty_threshold": changed >= max(dirty_threshold, 1),
    }
    return [name for name, present in reached.items() if present]
