"""What a packet hands on, and the packet itself as the next session gets it."""

import json

from hermes_common.base.records import from_json

from ..packet.build import with_prompt
from ..packet.model import Carried, Packet
from ..packet.released import RELEASED_SCHEMA, brought_up_to_date, carried_from, is_released
from ..storage.packet_index import IndexedPacket
from ..storage.vouching import vouched_packet


def carried_in(row: IndexedPacket) -> Carried:
    stored = json.loads(row.carried)
    if not is_released(stored):
        return from_json(Carried, stored)
    packet = vouched_packet(row)
    return carried_from(stored, packet.user_words if packet else ())


def prompt_of(row: IndexedPacket, packet: Packet) -> str:
    """The row vouches only for the file's prompt, so only a packet of the release is built again."""
    if is_released(json.loads(row.carried)):
        return for_delivery(packet).resume_prompt
    return packet.resume_prompt


def for_delivery(packet: Packet) -> Packet:
    """The prompt of schema 0.2.0 called guesses binding, so it is built again. In 0.1.0 all was typed."""
    if packet.brief or packet.schema_version != RELEASED_SCHEMA:
        return packet
    return with_prompt(brought_up_to_date(packet))
