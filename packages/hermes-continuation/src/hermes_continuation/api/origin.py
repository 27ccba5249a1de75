"""Finding the conversation that a handoff is made from."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from hermes_common.base.errors import UserError
from hermes_common.base.files import typed_path
from hermes_common.conversation.caller import Caller
from hermes_common.conversation.messages import Conversation, Session
from hermes_common.profile.profile import Profile
from hermes_common.sources.hermes import lookup
from hermes_common.sources.hermes.history import History

from ..settings import Settings
from ..storage.deliveries import deliveries_for
from ..storage.packet_index import PacketIndex
from .earlier import sessions_here, work_in
from .projects import can_be_project, newest_session_in, project_root, with_folder
from .scope import HandoffScope

if TYPE_CHECKING:
    from hermes_common.sources.agents import AgentSession


@dataclass(frozen=True)
class Origin:
    conversation: Conversation | None = None
    agent_session: "AgentSession | None" = None  # where we chose among another agent's sessions
    from_file: bool = False
    is_earlier: bool = False  # it stands in for the caller's own session, which is empty


def find_origin(profile: Profile[Settings], caller: Caller, scope: HandoffScope) -> Origin:
    if scope.no_session and (scope.transcript or scope.session_id):
        raise UserError("--no-session can't go with --session or --from. Leave one out.")
    if scope.no_session:
        return Origin()
    if scope.transcript:
        return _from_file(profile, scope)
    with profile.history() as history:
        session = _hermes_session(profile, history, caller, scope)
        return Origin(history.conversation(with_folder(profile, session)) if session else None)


def origin_for_empty_session(
    profile: Profile[Settings], caller: Caller, scope: HandoffScope
) -> Origin | None:
    """What to hand off when the caller's session has no request. None where the usual origin will do."""
    is_named = scope.session_id or scope.transcript or scope.no_session
    if is_named or not (scope.in_chat and caller.session_id):
        return None
    with profile.history() as history:
        session = history.session(caller.session_id)
        if session and not _is_empty(history, session):
            return None
        if _holds_a_packet(profile, caller):
            return None if session else Origin(Conversation(Session(caller.session_id), ()))
        work = next(sessions_here(profile, history, caller, scope.project or scope.cwd), None)
        if work is None or work.session is None:
            return None
        return Origin(history.conversation(work.session), is_earlier=True)


def packets_asked_for(profile: Profile[Settings], caller: Caller) -> list[str]:
    """The ids of those that `resume` is to give the caller's session with its next message."""
    deliveries = deliveries_for(profile.store, caller.session_id, caller.person)
    due = [delivery for delivery in deliveries if delivery.asked_for and delivery.progress == "due"]
    return [delivery.packet_id for delivery in due if delivery.chat == caller.chat]


def _is_empty(history: History, session: Session) -> bool:
    """It holds greetings at most."""
    if not session.by_person or session.tool_call_count or work_in(history, session):
        return False
    messages = history.conversation(session, tools=False).messages
    return not any(message.quoted or message.attachments or message.skill for message in messages)


def _holds_a_packet(profile: Profile[Settings], caller: Caller) -> bool:
    try:
        asked_for = packets_asked_for(profile, caller)
        return PacketIndex(profile.store).inherited([caller.session_id], asked_for, caller) is not None
    except UserError:  # a damaged database of ours costs the chain, not the handoff
        return False


def _from_file(profile: Profile[Settings], scope: HandoffScope) -> Origin:
    from hermes_common.sources.agents import AGENTS, newest_session
    from hermes_common.sources.transcripts import read_one

    if agent := AGENTS.get(scope.transcript):
        root = project_root(scope.project or scope.cwd)
        whole_tree = can_be_project(root, profile.home)
        chosen = newest_session(agent, root, scope.session_id, with_subfolders=whole_tree)
        return Origin(chosen.conversation, chosen, from_file=True)
    return Origin(read_one(typed_path(scope.transcript, scope.cwd), scope.session_id), from_file=True)


def _hermes_session(
    profile: Profile[Settings], history: History, caller: Caller, scope: HandoffScope
) -> Session | None:
    if scope.session_id:
        session = lookup.by_id_or_title(history, caller, scope.session_id)
        if session is None:
            raise UserError(
                f"No session has the id or title {scope.session_id!r}. `hermes sessions list` shows them."
            )
        return session
    if caller.session_id or scope.in_chat:
        return history.session(caller.session_id)
    return newest_session_in(profile, history, scope.project or scope.cwd)
