"""Packets that `resume` made for itself. They stay in the profile, and wait for no session."""

import json
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from hermes_common.base.records import to_json
from hermes_common.base.store import Store
from hermes_common.conversation.caller import Caller

from .packet_index import RESUMED_FOLDER, IndexedPacket, digest

if TYPE_CHECKING:
    from ..packet.model import Carried, Packet


def is_resumed(row: IndexedPacket) -> bool:
    return Path(row.path).parent.name == RESUMED_FOLDER


def last_resumed(store: Store, caller: Caller, session_id: str) -> IndexedPacket | None:
    rows = store.select(
        IndexedPacket,
        "packets",
        where="session_id = ? AND person = ? AND chat = ?",
        values=[session_id, caller.person, caller.chat],
        order="created_at DESC",
    )
    return next(filter(is_resumed, rows), None)


def save_resumed(
    store: Store, packet: "Packet", carried: "Carried", *, data: Path, caller: Caller, now: datetime
) -> Path:
    """A conversation has one file. Its older rows stay, for the sessions that inherit from them."""
    from ..packet.json_form import packet_to_json
    from ..packet.markdown import to_markdown
    from .packet_files import markdown_path, rewrite_packet, write_packet

    last = last_resumed(store, caller, packet.session_id)
    if last and last.id == packet.packet_id and Path(last.path).is_file():
        path = Path(last.path)
        rewrite_packet(path, packet_to_json(packet), to_markdown(packet))
    else:
        path = write_packet(data / RESUMED_FOLDER, packet_to_json(packet), to_markdown(packet), now)
    row = IndexedPacket(
        id=packet.packet_id,
        created_at=now.timestamp(),
        path=str(path),
        digest=digest(packet),
        person=caller.person,
        chat=caller.chat,
        project=packet.repo.path,
        session_id=packet.session_id,
        carried=json.dumps(to_json(carried)),
        state="replaced",
        received_by=last.received_by if last and last.id == packet.packet_id else None,
    )
    store.insert("packets", row, replace=True)
    if last and last.path != row.path:
        Path(last.path).unlink(missing_ok=True)
        markdown_path(Path(last.path)).unlink(missing_ok=True)
    return path
