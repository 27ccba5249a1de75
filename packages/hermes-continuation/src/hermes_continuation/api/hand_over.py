"""Giving a packet to a session because the user asked for it."""

import time
from pathlib import Path

from hermes_common.base.errors import UserError
from hermes_common.conversation.caller import Caller
from hermes_common.profile.profile import Profile

from ..settings import Settings
from ..storage.deliveries import Delivery, save_delivery
from ..storage.packet_index import IndexedPacket, PacketIndex


def hand_over(profile: Profile[Settings], caller: Caller, row_or_path: IndexedPacket | Path) -> None:
    """The caller's session gets the packet with its next message, even after `off`.

    Where Hermes doesn't say which session that is, it is the next one that the caller writes in.
    """
    path = row_or_path if isinstance(row_or_path, Path) else Path(row_or_path.path)
    visible = PacketIndex(profile.store).visible(caller)
    row = next((row for row in visible if row.path == str(path)), None)
    if row is None and not caller.is_owner:
        raise UserError("You made no such packet in this chat. `/continuation list` shows yours.")
    delivery = Delivery(
        session_id=caller.session_id,
        kind="packet",
        subject=str(path),
        person=caller.person,
        chat=caller.chat,
        at=time.time(),
        packet_id=row.id if row else "",
        asked_for=True,
    )
    save_delivery(profile.store, delivery)
