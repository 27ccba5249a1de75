"""Reading a packet, and whether its file is still what the index says that this profile wrote."""

from dataclasses import dataclass
from pathlib import Path

from hermes_common.base.errors import UserError

from ..packet.model import Packet
from .packet_files import read_packet
from .packet_index import IndexedPacket


@dataclass(frozen=True, kw_only=True)
class PacketFile:
    packet: Packet | None  # None if it is gone or damaged
    has_damage: bool = False  # some of its sections could not be read
    is_vouched_for: bool = False


def examine(path: Path, row: IndexedPacket | None) -> PacketFile:
    try:
        stored = read_packet(path)
    except (UserError, OSError):
        return PacketFile(packet=None)
    return PacketFile(
        packet=stored.packet,
        has_damage=bool(stored.damaged),
        is_vouched_for=row is not None and row.vouches_for(stored.packet),
    )


def vouched_packet(row: IndexedPacket) -> Packet | None:
    """None if its file is gone, damaged or edited."""
    file = examine(Path(row.path), row)
    return file.packet if file.is_vouched_for else None
