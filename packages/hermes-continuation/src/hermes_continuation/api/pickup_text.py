"""The text of a packet or a reminder, once one is known to be due."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from hermes_common.base.errors import UserError
from hermes_common.conversation.caller import Caller
from hermes_common.conversation.messages import Session
from hermes_common.profile.profile import Profile

from ..packet.build import draft_packet
from ..packet.drift import Drift
from ..packet.inputs import StatedValues
from ..packet.reminder import reminder
from ..settings import Settings
from ..storage.packet_files import read_packet
from ..storage.packet_index import IndexedPacket, PacketIndex
from ..storage.project_files import read_drift
from .chain import prompt_of
from .gather import evidence_from
from .origin import Origin
from .projects import with_folder
from .reading import understand


@dataclass(frozen=True)
class Pickup:
    prompt: str
    drift: Drift = field(default_factory=Drift)


def packet_pickup(index: PacketIndex, row: IndexedPacket) -> Pickup | None:
    """Deleting or replacing the file withdraws the packet."""
    path = Path(row.path)
    try:
        packet = read_packet(path).packet
        if not row.vouches_for(packet):
            raise UserError(f"{path} was changed after it was written, so it was not loaded. Use `resume`.")
    except UserError:
        index.disown(row)
        if path.exists():
            raise
        return None
    return Pickup(prompt_of(row, packet), read_drift(packet))


def reminder_pickup(profile: Profile[Settings], session: Session) -> Pickup | None:
    with profile.history() as history:
        conversation = history.conversation(with_folder(profile, session))
    found = evidence_from(profile, Caller.of(session), Origin(conversation))
    read = understand(profile, found)
    draft = draft_packet(StatedValues(), found, read, packet_id="", now=datetime.now(UTC), zone=profile.zone)
    text = reminder(draft.packet)
    return Pickup(text) if text else None
