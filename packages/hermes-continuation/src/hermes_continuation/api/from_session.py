"""A handoff that the owner makes for a session from outside it, as if `create` had been typed there."""

from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from hermes_common.base.errors import UserError
from hermes_common.base.excerpt import opening
from hermes_common.conversation.caller import Caller
from hermes_common.conversation.completer import Completer
from hermes_common.conversation.messages import Session
from hermes_common.profile.profile import Profile

from ..packet.inputs import StatedValues
from ..settings import Settings
from .create import CreatedPacket, create_packet
from .earlier import work_in
from .overview import Whereabouts, whereabouts
from .projects import project_root, with_folder
from .scope import HandoffScope
from .shelf import is_folder

_RECENT_SESSIONS = 300
_ABOUT_CHARS = 140


@dataclass(frozen=True, kw_only=True)
class RecentSession:
    id: str
    about: str  # its title, or its first request
    active_at: float
    where: Whereabouts


def recent_sessions(
    profile: Profile[Settings], caller: Caller, *, skip: int, count: int
) -> list[RecentSession]:
    """Those with more than a greeting, the last active first."""
    caller.require_owner()
    with profile.history() as history:
        sessions = (session for session in history.recent(limit=_RECENT_SESSIONS) if session.is_conversation)
        works = filter(None, (work_in(history, session) for session in sessions))
        return [
            RecentSession(
                id=work.id,
                about=opening(work.about, _ABOUT_CHARS),
                active_at=work.at,
                where=_where(with_folder(profile, work.session)),
            )
            for work in islice(works, skip, skip + count)
            if work.session
        ]


def create_from_session(
    profile: Profile[Settings], caller: Caller, session_id: str, model: Completer | None
) -> CreatedPacket:
    """It waits in that session's chat or folder. This process's own folder plays no part."""
    caller.require_owner()
    with profile.history() as history:
        session = history.session(session_id)
        if session is None:
            raise UserError("That session is no longer in Hermes' history. Choose another.")
        if work_in(history, session) is None:
            raise UserError(
                "That session has no request yet, so there is nothing to hand off. Choose another."
            )
    session = with_folder(profile, session)
    has_folder = is_folder(session.cwd)
    scope = HandoffScope(
        cwd=Path(session.cwd) if has_folder else Path.home(),
        in_chat=has_folder or not session.is_local,  # otherwise it waits where its tool calls worked
        session_id=session.id,
    )
    return create_packet(profile, Caller.of(session), scope, StatedValues(), model=model)


def _where(session: Session) -> Whereabouts:
    project = str(project_root(Path(session.cwd))) if is_folder(session.cwd) else ""
    return whereabouts(Caller.of(session).chat, project)
