"""Whether work that no one is watching earns a notice, by the `auto_watch` settings."""

import time
from typing import Literal

from hermes_common.git import Repo
from hermes_common.profile import Profile

from ..evidence.record import Record
from ..messages import Line, line
from ..packet.index import Index
from ..settings import AutoWatch, Settings
from . import log
from .advisory import Metrics, measure, roughly

Verdict = Literal["below", "unlisted", "unchanged", "cooldown", "notify"]

_ABANDONED_SECONDS = 7 * 86400


def level_for(record: Record, repo: Repo | None, limits: AutoWatch) -> str:
    """Past the thresholds, work is at `advise`, and at `prepare` too if git and its checks are in order."""
    ready = not (repo and repo.problem) and all(check.status == "passed" for check in record.checks)
    return next((name for name in ("advise", *["prepare"] * ready) if name in limits.notify_levels), "")


def verdict(
    metrics: Metrics, limits: AutoWatch, level: str, *, unchanged: bool, since_last: float
) -> Verdict:
    if metrics.tool_calls < limits.tool_calls_threshold or metrics.minutes < limits.elapsed_minutes_threshold:
        return "below"
    if not level:
        return "unlisted"
    if 0 <= since_last < limits.cooldown_minutes * 60:
        return "cooldown"
    return "unchanged" if unchanged else "notify"


def evaluate(
    profile: Profile[Settings], subject: str, record: Record, repo: Repo | None, trigger: str
) -> list[Line]:
    """The notice, or nothing. `subject` is the project or chat that the cooldown is kept for."""
    metrics, now, limits = measure(record), time.time(), profile.settings.auto_watch
    session_id, level = record.conversation.session.id, level_for(record, repo, limits)
    changed = len(repo.changes) if repo and not repo.problem else len(record.changed_files)
    state = f"{session_id} {metrics.tool_calls} {changed}"
    worked_at = max(
        (step.at for step in record.steps if not step.tool.startswith("hermes_handoff")), default=now
    )
    over = Index(profile.store).last_for(session_id) >= worked_at or (
        now - worked_at > _ABANDONED_SECONDS and not changed
    )
    with profile.store.write() as db:
        last = db.execute("SELECT at, state FROM notices WHERE subject = ?", (subject,)).fetchone() or (0, "")
        outcome = verdict(
            metrics, limits, level, unchanged=over or last[1] == state, since_last=now - last[0]
        )
        if outcome == "notify":
            db.execute("REPLACE INTO notices VALUES (?, ?, ?)", (subject, now, state))
    # A finished session looked at every half hour would otherwise swamp the review's figures.
    if outcome not in ("below", "unchanged"):
        log.record(profile.home, "watch", level or "advise", metrics, changed, trigger, session_id, outcome)
    if outcome != "notify":
        return []
    counts = line(
        "away.counts",
        minutes=roughly(metrics.minutes),
        calls=roughly(metrics.tool_calls),
        files=roughly(changed),
    )
    return [line("away.title"), counts, line("away.next")]


def forget(profile: Profile[Settings], subject: str) -> None:
    """The notice was never delivered, so the same state may try again after the cooldown."""
    with profile.store.write() as db:
        db.execute("UPDATE notices SET state = '' WHERE subject = ?", (subject,))
