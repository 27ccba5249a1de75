"""One packet, as its owner reviews it."""

from dataclasses import dataclass

from hermes_common.base.redact import scrub
from hermes_common.conversation.caller import Caller
from hermes_common.profile.profile import Profile

from ..packet.drift import Drift
from ..packet.model import Packet
from ..settings import Settings
from ..storage.project_files import read_drift
from .amend import can_be_amended
from .chain import for_delivery, prompt_of
from .overview import PacketSummary, chain_of, summary_of
from .shelf import ShelvedPacket, shelved


@dataclass(frozen=True, kw_only=True)
class PacketContents:
    packet: Packet
    prompt: str  # as a session would be given it now
    drift: Drift
    has_session: bool  # Hermes still has the one that it came from
    has_damage: bool


@dataclass(frozen=True, kw_only=True)
class PacketReview:
    summary: PacketSummary
    chain: list[PacketSummary]
    can_be_amended: bool
    contents: PacketContents | None  # None if its file is gone or damaged


def review_packet(profile: Profile[Settings], caller: Caller, packet_id: str) -> PacketReview:
    found = shelved(profile, caller, packet_id)
    return PacketReview(
        summary=summary_of(profile, found),
        chain=chain_of(profile, caller, found),
        can_be_amended=can_be_amended(profile, found),
        contents=_contents(profile, found, found.file.packet) if found.file.packet else None,
    )


def _contents(profile: Profile[Settings], found: ShelvedPacket, packet: Packet) -> PacketContents:
    row = found.row
    prompt = (
        prompt_of(row, packet) if row and found.file.is_vouched_for else for_delivery(packet).resume_prompt
    )
    with profile.history() as history:
        has_session = history.session(packet.session_id) is not None
    return PacketContents(
        packet=packet,
        prompt=scrub(prompt),
        drift=read_drift(packet),
        has_session=has_session,
        has_damage=found.file.has_damage,
    )
