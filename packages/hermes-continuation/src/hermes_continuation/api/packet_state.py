"""What has become of a packet, as `list` and the tab both say it."""

from hermes_common.conversation.caller import is_known_beyond_session
from hermes_common.profile.profile import Profile

from ..packet.model import Packet
from ..settings import Settings
from ..storage.packet_index import WAIT_SECONDS, IndexedPacket, PacketState
from ..storage.resumed import is_resumed
from .switches import resumes_unasked


def state_of(
    profile: Profile[Settings], row: IndexedPacket | None, packet: Packet | None, now: float
) -> PacketState:
    """`packet` is None if its file is gone or damaged."""
    if row is None or (is_resumed(row) and not row.received_by):
        return "file_only"
    if packet is None:  # deleting its file withdraws a packet
        return "withdrawn" if row.is_undelivered else row.state
    if row.state in ("received", "withdrawn"):
        return row.state
    if not row.vouches_for(packet):
        return "edited"
    if row.state != "waiting":
        return row.state
    if now - row.created_at >= WAIT_SECONDS:
        return "expired"
    if not resumes_unasked(profile, row.chat):
        return "auto_resume_off"
    return "waiting" if is_known_beyond_session(row.person) else "file_only"
