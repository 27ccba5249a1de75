"""The earlier work of a chat or a project."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from hermes_common.base.errors import UserError
from hermes_common.conversation.caller import Caller
from hermes_common.conversation.messages import Session
from hermes_common.profile.profile import Profile

from ..settings import Settings
from ..storage.packet_index import IndexedPacket, PacketIndex
from ..storage.resumed import is_resumed
from .projects import ProjectArea, project_root, with_folder

if TYPE_CHECKING:
    from hermes_common.sources.hermes.history import History

_MOST_SESSIONS = 300
_RECENT_SESSIONS = 100
_OPENING_ROWS = 20


@dataclass(frozen=True, kw_only=True)
class EarlierWork:
    id: str  # what `resume` knows it by
    about: str  # its title or its first request, not yet masked
    at: float  # when it was last worked on
    session: Session | None = None
    packet: IndexedPacket | None = None
    file: Path | None = None  # another agent's session


def newest_work(
    profile: Profile[Settings], history: "History", caller: Caller, folder: Path, *, since: float = 0
) -> EarlierWork | None:
    """A session or a packet of this chat or project, other than the caller's present session."""
    in_session = next(sessions_here(profile, history, caller, folder, since=since), None)
    newer_than = in_session.at if in_session else since
    return _packet_here(profile, history, caller, folder, newer_than) or in_session


def sessions_here(
    profile: Profile[Settings], history: "History", caller: Caller, folder: Path, *, since: float = 0
) -> Iterator[EarlierWork]:
    """The last active first."""
    area = ProjectArea.around(folder, profile.home)
    present = present_ids(history, caller)
    for stored in history.recent(of=caller, limit=_RECENT_SESSIONS):
        if history.last_message_at(stored.id) < since:
            return
        if stored.id in present or not is_own(caller, stored):
            continue
        session = with_folder(profile, stored)
        is_here = area.holds(session.cwd) if caller.is_owner else True
        if is_here and (work := work_in(history, session)):
            yield work


def own_work(history: "History", caller: Caller) -> list[EarlierWork]:
    """Of a chat, or of the terminal in any project, the last active first."""
    present = present_ids(history, caller)
    started = (session for session in history.conversations(caller) if is_own(caller, session))
    sessions: dict[str, Session] = {}
    for session in chain(history.recent(of=caller), islice(started, _MOST_SESSIONS)):
        if is_own(caller, session) and session.id not in present:
            sessions[session.id] = session
    works = [work for session in sessions.values() if (work := work_in(history, session))]
    return sorted(works, key=lambda work: -work.at)


def is_own(caller: Caller, session: Session) -> bool:
    """The terminal's owner may see the chats too, but they are not their earlier work."""
    if not session.is_conversation:
        return False
    return session.is_local if caller.is_owner else caller.may_see(session)


def present_ids(history: "History", caller: Caller) -> list[str]:
    session = history.session(caller.session_id)
    return [part.id for part in history.lineage(session)] if session else []


def work_in(history: "History", session: Session) -> EarlierWork | None:
    """None for a session that holds only greetings."""
    from hermes_common.languages.talk import past_greeting

    request = next(opening_requests(history, session), None)
    if request is None:
        return None
    about = (session.title or "").strip() or past_greeting(request)
    return EarlierWork(id=session.id, about=about, at=history.last_message_at(session.id), session=session)


def opening_requests(history: "History", session: Session) -> Iterator[str]:
    from hermes_common.languages.talk import is_small_talk

    said = (text for part in history.lineage(session) for text in history.first_said(part, _OPENING_ROWS))
    return (text for text in said if not is_small_talk(text))


def _packet_here(
    profile: Profile[Settings], history: "History", caller: Caller, folder: Path, newer_than: float
) -> EarlierWork | None:
    project = str(project_root(folder))
    present = present_ids(history, caller)
    try:
        rows = PacketIndex(profile.store).visible(caller)
    except UserError:  # with a damaged database of ours, Hermes' sessions are still there
        return None
    for row in rows:
        if row.created_at <= newer_than:
            break
        is_here = row.chat == caller.chat and (bool(row.chat) or row.project == project)
        is_earlier = row.session_id not in present and not is_resumed(row)
        if (
            is_here
            and is_earlier
            and row.state != "withdrawn"
            and (work := _work_in_packet(history, caller, row))
        ):
            return work
    return None


def _work_in_packet(history: "History", caller: Caller, row: IndexedPacket) -> EarlierWork | None:
    from ..storage.vouching import vouched_packet

    packet = vouched_packet(row)
    if packet is None:  # deleting or editing the file withdraws the packet
        return None
    session = history.session(row.session_id)
    title = session.title if session and caller.may_see(session) else ""
    return EarlierWork(id=row.id, about=title or packet.current_goal, at=row.created_at, packet=row)
