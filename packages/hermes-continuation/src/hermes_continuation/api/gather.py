"""Collecting the evidence for a handoff."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from hermes_common.base import git
from hermes_common.base.errors import UserError
from hermes_common.conversation.caller import Caller
from hermes_common.conversation.messages import Conversation, Session
from hermes_common.hermes.reach import may_reach
from hermes_common.profile.profile import Profile
from hermes_common.profile.zones import zone_of

from ..evidence.documents import TaskNotes, task_notes
from ..evidence.record import SessionRecord
from ..packet.inputs import GatheredEvidence
from ..settings import Settings
from ..storage.packet_index import IndexedPacket, PacketIndex
from ..storage.project_files import read_documents
from .origin import Origin, find_origin, packets_asked_for
from .projects import can_be_project, project_of, project_root, require_folder
from .scope import HandoffScope
from .work_folder import work_folder


@dataclass(frozen=True)
class Gathering:
    evidence: GatheredEvidence  # its project is where the work happened
    origin: Origin
    start: Path | None  # the project that keeps the packet, since a worktree may soon be removed


def gather(
    profile: Profile[Settings], caller: Caller, scope: HandoffScope, origin: Origin | None = None
) -> Gathering:
    require_folder(scope.project)
    origin = origin or find_origin(profile, caller, scope)
    conversation = origin.conversation
    found = evidence_from(profile, caller, origin)

    def if_in_reach(folder: Path | None) -> Path | None:
        """A tool call names its path even when Hermes refused it."""
        if folder is None or not scope.in_chat or (conversation and folder == Path(conversation.session.cwd)):
            return folder
        return folder if may_reach(profile, caller, folder) else None

    start = scope.project or if_in_reach(_start(profile, caller, scope, found.record))
    project = scope.project or if_in_reach(_worked_in(profile, scope, conversation, start))
    project = project or if_in_reach(_handed_project(found))
    if project:
        with_notes = scope.read_documents and os.path.isdir(project)  # noqa: PTH112 - it never raises
        notes = task_notes(read_documents(project)) if with_notes else TaskNotes()
        found = replace(found, project=project, repo=git.read_repo(project), notes=notes)
    return Gathering(found, origin, start)


def evidence_from(profile: Profile[Settings], caller: Caller, origin: Origin) -> GatheredEvidence:
    """All but the project."""
    conversation = origin.conversation
    if conversation is None:
        return GatheredEvidence(zone=zone_of(profile, caller.person))
    agent = None
    if origin.from_file:
        from hermes_common.sources.agents import agent_of

        agent = agent_of(conversation.session.source)
    record = SessionRecord(conversation)
    found = GatheredEvidence(
        record=record,
        from_file=origin.from_file,
        agent=agent.name if agent else "",
        zone=zone_of(profile, person_of(conversation.session, caller, from_file=origin.from_file)),
    )
    try:
        row = packet_inherited(profile, caller, record)
    except UserError:  # a damaged database of ours costs the chain, not the handoff
        return found
    if row is None:
        return found
    from .chain import carried_in

    return replace(found, inherited=carried_in(row))


def packet_inherited(
    profile: Profile[Settings], caller: Caller, record: SessionRecord
) -> IndexedPacket | None:
    session_ids = (*record.conversation.lineage, record.conversation.session.id)
    index = PacketIndex(profile.store)
    asked_for = packets_asked_for(profile, caller) if caller.session_id in session_ids else []
    named = filter(None, map(index.by_id, [*record.packets_named, *asked_for]))
    read = [row.id for row in named if row.belongs_to(caller) and row.session_id not in session_ids]
    return index.inherited(session_ids, read[-1:], caller)  # the agent may have tried a wrong one first


def person_of(session: Session, caller: Caller, *, from_file: bool) -> str:
    """A file that names no one is taken for the caller's, as is a session that Hermes hasn't stored yet."""
    names_no_one = not session.user_id and (from_file or not session.source)
    return caller.person if names_no_one else Caller.of(session).person


def _start(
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


def _handed_project(found: GatheredEvidence) -> Path | None:
    """For a session that has worked nowhere since it got a packet."""
    folder = found.inherited.project
    return Path(folder) if os.path.isdir(folder) else None  # noqa: PTH112 - it never raises


def _worked_in(
    profile: Profile[Settings], scope: HandoffScope, conversation: Conversation | None, start: Path | None
) -> Path | None:
    if conversation is None or (profile.has_remote_terminal and not scope.transcript):
        return start
    began_in = conversation.session.cwd
    if scope.transcript and began_in and "\0" not in began_in:
        folder = Path(began_in)
        if not os.path.isdir(folder):  # noqa: PTH112 - it never raises
            return folder
        if start is None or project_root(folder) != project_root(start):
            start = folder.resolve() if can_be_project(folder, profile.home) else None
    return work_folder(conversation.steps, start, profile.home)
