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

_LEVEL = "advise"  # the only one that needs nothing typed


def verdict(metrics: Metrics, limits: AutoWatch, *, unchanged: bool, since_last: float) -> Verdict:
    if metrics.tool_calls < limits.tool_calls_threshold or metrics.minutes < limits.elapsed_minutes_threshold:
        return "below"
    if _LEVEL not in limits.notify_levels:
        return "unlisted"
    if 0 <= since_last < limits.cooldown_minutes * 60:
        return "cooldown"
    return "unchanged" if unchanged else "notify"


def evaluate(
    profile: Profile[Settings], subject: str, record: Record, repo: Repo | None, trigger: str
) -> list[Line]:
    """The notice, or nothing. `subject` is the project or chat that the cooldown is kept for."""
    metrics, now, session_id = measure(record), time.time(), record.conversation.session.id
    changed = len(repo.changes) if repo and not repo.problem else len(record.changed_files)
    state = f"{session_id} {metrics.tool_calls} {changed}"
    handed_off = Index(profile.store).last_for(session_id) >= max(
        (step.at for step in record.steps), default=now
    )
    with profile.store.write() as db:
        last = db.execute("SELECT at, state FROM notices WHERE subject = ?", (subject,)).fetchone() or (0, "")
        unchanged = handed_off or last[1] == state
        outcome = verdict(metrics, profile.settings.auto_watch, unchanged=unchanged, since_last=now - last[0])
        if outcome == "notify":
            db.execute("REPLACE INTO notices VALUES (?, ?, ?)", (subject, now, state))
    # A finished session looked at every half hour would otherwise swamp the review's figures.
    if outcome not in ("below", "unchanged"):
        log.record(profile.home, "watch", _LEVEL, metrics, changed, trigger, session_id, outcome)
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
