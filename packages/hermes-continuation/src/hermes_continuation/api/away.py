"""Notices about work that no one is watching: in `watch_repos`, and after gateway turns."""

import os
import time
from dataclasses import dataclass
from pathlib import Path

from hermes_common.base import git
from hermes_common.conversation.caller import Caller
from hermes_common.conversation.messages import Session
from hermes_common.profile import health
from hermes_common.profile.profile import Profile
from hermes_common.profile.switches import is_on

from ..advice import away
from ..advice.due import SessionSize, measure
from ..advice.figures import LogEntry
from ..evidence.record import SessionRecord
from ..settings import Settings
from ..storage import watch_log
from ..storage.mutes import is_muted
from ..storage.packet_index import PacketIndex
from ..storage.sent_notices import SentNotice, forget_state, record_if_due
from .projects import newest_session_in, project_of, project_root


@dataclass(frozen=True)
class AwayNotice:
    subject: str  # the project or chat that the cooldown is kept for
    size: SessionSize
    changed_files: int


@dataclass(frozen=True)
class WatchRound:
    notices: tuple[AwayNotice, ...] = ()
    problems: tuple[str, ...] = ()


def watch_projects(profile: Profile[Settings], trigger: str) -> WatchRound:
    """Each notice counts as sent. `trigger` is for the log."""
    if not (profile.settings.auto_watch.enabled and is_on(profile.store, Caller().chat)):
        return WatchRound()
    notices = []
    problems = []
    for number, name in enumerate(profile.settings.watch_repos, 1):
        folder = Path(os.path.expanduser(os.path.expandvars(name)))  # noqa: PTH111 - Path's own would raise
        if not (folder.is_absolute() and folder.is_dir()):
            problem = f"Entry {number} of watch_repos is not the full path of a folder. Correct or remove it."
            health.record_error(profile.data, problem)
            problems.append(problem)
        elif notice := _project_notice(profile, folder, trigger):
            notices.append(notice)
    return WatchRound(tuple(notices), tuple(problems))


def reportable_session(profile: Profile[Settings], session_id: str) -> Session | None:
    """The session, if it is in a chat, and neither muted nor switched off."""
    with profile.history() as history:
        session = history.session(session_id)
    if session is None or not session.chat_id or is_muted(profile.store, Caller.of(session)):
        return None
    return session if is_on(profile.store, Caller.of(session).chat) else None


def session_notice(profile: Profile[Settings], session: Session) -> AwayNotice | None:
    """It counts as sent."""
    with profile.history() as history:
        record = SessionRecord(history.conversation(session))
    project = project_of(profile, record, start=None)
    subject = str(project or Caller.of(session).chat)
    return _notice(profile, subject, record, git.read_repo(project) if project else None, "gateway")


def mark_undelivered(profile: Profile[Settings], notice: AwayNotice) -> None:
    """The same state may then try again after the cooldown."""
    forget_state(profile.store, notice.subject)


def _project_notice(profile: Profile[Settings], folder: Path, trigger: str) -> AwayNotice | None:
    with profile.history() as history:
        session = newest_session_in(profile, history, folder)
        if session is None:
            return None
        record = SessionRecord(history.conversation(session))
    return _notice(profile, str(project_root(folder)), record, git.read_repo(folder), trigger)


def _notice(
    profile: Profile[Settings], subject: str, record: SessionRecord, repo: git.Repo | None, trigger: str
) -> AwayNotice | None:
    limits = profile.settings.auto_watch
    now = time.time()
    size = measure(record)
    level = away.notifying_level(record, repo, limits)
    changed_files = len(repo.changes) if repo and not repo.problem else len(record.changed_files)
    state = f"{record.session_id} {size.tool_calls} {changed_files}"
    handed_off_at = PacketIndex(profile.store).last_made_at(record.session_id)
    over = away.is_over(record, changed_files=changed_files, handed_off_at=handed_off_at, now=now)

    def decide(last: SentNotice) -> away.AwayDecision:
        return away.decide(
            size, limits, level, unchanged=over or last.state == state, since_last=now - last.at
        )

    decision = record_if_due(profile.store, SentNotice(subject, now, state), decide)
    # A finished session looked at every half hour would otherwise swamp the review's figures.
    if decision not in ("below", "unchanged"):
        entry = LogEntry(
            at=now,
            kind="watch",
            level=level or "advise",
            trigger=trigger,
            tool_calls=size.tool_calls,
            elapsed=size.minutes,
            changed_files=changed_files,
            cooldown=decision == "cooldown",
            notified=decision == "notify",
            session_tag=watch_log.session_tag(record.session_id),
        )
        watch_log.append_entry(profile.home, entry)
    return AwayNotice(subject, size, changed_files) if decision == "notify" else None
