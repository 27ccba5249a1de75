"""Passing new titles on to the Telegram topics and Discord threads that their sessions are in."""

from collections.abc import Mapping
from dataclasses import dataclass

from hermes_common.base.redact import scrub
from hermes_common.conversation.caller import Caller
from hermes_common.conversation.messages import Session, ThreadRenamer
from hermes_common.profile.profile import Profile

from ..settings import Settings
from ..titles.look_schedule import is_in_thread


@dataclass(frozen=True)
class ThreadName:
    id: str  # the session's
    renamed: bool
    reason: str  # why it keeps its name


def rename_threads(
    profile: Profile[Settings], titles: Mapping[str, str | None], renamer: ThreadRenamer | None
) -> list[ThreadName]:
    """`titles` are those just written, by session id. A session that is in no thread is left out."""
    with profile.history() as history:
        sessions = [session for session in map(history.session, titles) if session and is_in_thread(session)]
    names = []
    for session in sessions:
        reason = _rename(profile, session, titles[session.id], renamer)
        names.append(ThreadName(session.id, renamed=not reason, reason=reason))
    return names


def _rename(
    profile: Profile[Settings], session: Session, title: str | None, renamer: ThreadRenamer | None
) -> str:
    if not profile.settings.rename_threads:
        return "`rename_threads` is off"
    if renamer is None:
        return "only a command sent in a chat can rename it"
    if not title:
        return "the session has no title now"
    if _has_moved_on(profile, session):
        return "a later session is in it"
    return renamer(session, scrub(title))


def _has_moved_on(profile: Profile[Settings], session: Session) -> bool:
    with profile.history() as history:
        for other in history.conversations(Caller()):
            if other.started_at <= session.started_at:
                return False
            if Caller.of(other).chat == Caller.of(session).chat:
                return True
    return False
