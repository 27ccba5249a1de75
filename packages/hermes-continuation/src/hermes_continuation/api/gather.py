"""Collecting the evidence for a handoff."""

from dataclasses import dataclass, replace
from pathlib import Path

from hermes_common.base import git
from hermes_common.base.errors import UserError
from hermes_common.base.files import typed_path
from hermes_common.conversation.caller import Caller
from hermes_common.conversation.messages import Conversation, Session
from hermes_common.profile.profile import Profile
from hermes_common.sources.hermes import lookup
from hermes_common.sources.hermes.history import History
from hermes_common.sources.transcripts import read_one

from ..evidence.documents import TaskNotes, task_notes
from ..evidence.record import SessionRecord
from ..packet.inputs import GatheredEvidence
from ..settings import Settings
from ..storage.packet_index import PacketIndex
from ..storage.project_files import read_documents
from .projects import can_be_project, newest_session_in, project_of, require_folder, with_folder


@dataclass(frozen=True, kw_only=True)
class HandoffScope:
    """What a handoff is about. What is not given is found from where the caller is."""

    cwd: Path
    in_chat: bool = False
    project: Path | None = None
    session_id: str = ""
    transcript: str = ""  # its path as typed, from `cwd`
    no_session: bool = False
    read_documents: bool = False


def gather(profile: Profile[Settings], caller: Caller, scope: HandoffScope) -> GatheredEvidence:
    require_folder(scope.project)
    conversation = _conversation(profile, caller, scope)
    found = from_conversation(profile, caller, conversation) if conversation else GatheredEvidence()
    project = scope.project or _project(profile, caller, scope, found.record)
    if project is None:
        return found
    notes = task_notes(read_documents(project)) if scope.read_documents else TaskNotes()
    return replace(found, project=project, repo=git.read_repo(project), notes=notes)


def from_conversation(
    profile: Profile[Settings], caller: Caller, conversation: Conversation
) -> GatheredEvidence:
    record = SessionRecord(conversation)
    session_ids = (*conversation.lineage, conversation.session.id)
    try:
        inherited = PacketIndex(profile.store).inherited(session_ids, record.packets_named, caller)
    except UserError:  # a damaged database of ours costs the chain, not the handoff
        return GatheredEvidence(record=record)
    return GatheredEvidence(record=record, inherited=inherited)


def _conversation(profile: Profile[Settings], caller: Caller, scope: HandoffScope) -> Conversation | None:
    if scope.no_session and (scope.transcript or scope.session_id):
        raise UserError("--no-session can't go with --session or --from. Leave one out.")
    if scope.no_session:
        return None
    if scope.transcript:
        return read_one(typed_path(scope.transcript, scope.cwd), scope.session_id)
    with profile.history() as history:
        session = _session(profile, history, caller, scope)
        return history.conversation(with_folder(profile, session)) if session else None


def _session(
    profile: Profile[Settings], history: History, caller: Caller, scope: HandoffScope
) -> Session | None:
    if scope.session_id:
        session = lookup.by_id(history, caller, scope.session_id)
        if session is None:
            raise UserError(f"No session has the id {scope.session_id!r}. `hermes sessions list` shows them.")
        return session
    if caller.session_id or scope.in_chat:
        return history.session(caller.session_id)
    return newest_session_in(profile, history, scope.project or scope.cwd)


def _project(
    profile: Profile[Settings], caller: Caller, scope: HandoffScope, record: SessionRecord | None
) -> Path | None:
    own_folder = scope.cwd if caller.is_owner else None
    may_be_elsewhere = scope.in_chat or scope.session_id or not caller.is_owner
    if record and may_be_elsewhere and not scope.transcript:
        began_in = record.conversation.session.cwd
        start = Path(began_in) if began_in and Path(began_in).is_dir() else own_folder
        return project_of(profile, record, start)
    if own_folder and can_be_project(own_folder, profile.home):
        return own_folder.resolve()
    return None
