"""Writing a packet, and leaving it for the next session."""

import os
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from hermes_common.base.errors import UserError, describe
from hermes_common.conversation.caller import Caller
from hermes_common.conversation.completer import Completer
from hermes_common.profile.profile import Profile

from ..packet.build import carried_by, draft_packet, with_prompt
from ..packet.inputs import GatheredEvidence, StatedValues
from ..packet.json_form import packet_to_json
from ..packet.markdown import to_markdown
from ..packet.model import Packet
from ..settings import Settings
from ..storage.packet_files import markdown_path, prepare_folder, write_packet
from ..storage.packet_index import PacketIndex
from ..storage.project_files import fingerprints
from .gather import gather
from .origin import Origin, origin_for_empty_session
from .projects import packet_folder, project_root
from .reading import understand
from .scope import HandoffScope

_ID_BYTES = 6


@dataclass(frozen=True)
class CreatedPacket:
    packet: Packet
    json_path: Path
    markdown_path: Path
    origin: Origin
    index_problem: str = ""  # why no new session will load it by itself


def create_packet(
    profile: Profile[Settings],
    caller: Caller,
    scope: HandoffScope,
    stated: StatedValues,
    *,
    model: Completer | None = None,
    folder: Path | None = None,
) -> CreatedPacket:
    if stated.holds_private_key:
        raise UserError(
            "The typed values hold a private key, so nothing was written. Take it out and try again."
        )
    stand_in = None if stated.goal else origin_for_empty_session(profile, caller, scope)
    gathering = gather(profile, caller, scope, stand_in)
    found = gathering.evidence
    read = understand(profile, found, model, stated.focus)
    now = datetime.now(UTC)
    draft = draft_packet(stated, found, read, packet_id=new_packet_id(), now=now, zone=found.zone)
    if not draft.packet.current_goal:
        raise UserError(_why_no_goal(scope, found))
    packet = with_prompt(draft.packet)
    folder = folder or packet_folder(profile, gathering.start)
    prepare_folder(folder)  # first, or making it would count as a change since the packet
    packet = replace(packet, fingerprints=fingerprints(packet, folder))
    path = write_packet(folder, packet_to_json(packet), to_markdown(packet), now)
    created = CreatedPacket(packet, path, markdown_path(path), gathering.origin)
    # A terminal's next session starts where this one did, wherever the work was done.
    waits_in = scope.cwd if scope.in_chat else gathering.start or scope.cwd
    try:
        project = str(project_root(waits_in))
        index = PacketIndex(profile.store)
        index.add(packet, carried_by(draft), path=path, caller=caller, project=project, now=now.timestamp())
    except (UserError, OSError) as error:
        return replace(created, index_problem=describe(error))
    return created


def new_packet_id() -> str:
    return os.urandom(_ID_BYTES).hex()


def _why_no_goal(scope: HandoffScope, found: GatheredEvidence) -> str:
    if found.record:
        return (
            "That conversation has no request yet, so there is nothing to hand off. Type a goal with --goal."
        )
    if scope.no_session:
        return "With --no-session there is no goal. Type one with --goal."
    if scope.in_chat:
        return (
            "This session is empty, or Hermes doesn't say which it is. "
            "Add --session ID, or type a goal with --goal."
        )
    return (
        "No Hermes session has worked in this project. "
        "Use --session ID, --from FILE or --from claude (or codex, pi), or type a goal with --goal."
    )
