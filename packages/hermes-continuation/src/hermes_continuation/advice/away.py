"""Whether work that no one is watching earns a notice, by the `auto_watch` settings."""

from typing import Literal

from hermes_common.base.git import Repo

from ..evidence.record import SessionRecord
from ..settings import AutoWatch
from .due import SessionSize
from .levels import Level

AwayDecision = Literal["below", "unlisted", "unchanged", "cooldown", "notify"]

_ABANDONED_SECONDS = 7 * 86400


def notifying_level(record: SessionRecord, repo: Repo | None, limits: AutoWatch) -> Level | None:
    """Past the thresholds, work is at `advise`, and at `prepare` too if git and its checks are in order."""
    if "advise" in limits.notify_levels:
        return "advise"
    ready = not (repo and repo.problem) and all(run.status == "passed" for run in record.checks)
    return "prepare" if ready and "prepare" in limits.notify_levels else None


def is_over(record: SessionRecord, *, changed_files: int, handed_off_at: float, now: float) -> bool:
    """The work was handed off, or left long ago with nothing uncommitted."""
    worked_at = max((step.at for step in record.work_steps), default=now)
    return handed_off_at >= worked_at or (now - worked_at > _ABANDONED_SECONDS and not changed_files)


def decide(
    size: SessionSize, limits: AutoWatch, level: Level | None, *, unchanged: bool, since_last: float
) -> AwayDecision:
    if size.tool_calls < limits.tool_calls_threshold or size.minutes < limits.elapsed_minutes_threshold:
        return "below"
    if level is None:
        return "unlisted"
    if 0 <= since_last < limits.cooldown_minutes * 60:
        return "cooldown"
    return "unchanged" if unchanged else "notify"
