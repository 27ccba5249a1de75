"""The text of a packet, a pointer or a reminder, once one is known to be due."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from hermes_common.base.errors import UserError
from hermes_common.base.redact import scrub

from ..storage.deliveries import Delivery, drop_delivery
from ..storage.packet_index import IndexedPacket, PacketIndex
from .turn_facts import TurnFacts

if TYPE_CHECKING:
    from ..packet.drift import Drift

_MARKER_CHARS = 200  # a packet's id and time are within these


@dataclass(frozen=True, kw_only=True)
class DeliveryText:
    prompt: str
    marker: str
    drift: "Drift | None" = None
    row: IndexedPacket | None = None  # of a packet, as it was when its file was read


def text_of(facts: TurnFacts, delivery: Delivery) -> DeliveryText | None:
    if delivery.kind == "packet":
        return _packet_text(facts, delivery)
    if delivery.kind == "greeting":
        from .pointer import pointer_for

        text = pointer_for(facts.profile, facts.turn, facts.session)
    else:
        from .reminder import reminder_text

        text = reminder_text(facts)
    return DeliveryText(prompt=text, marker=text) if text else None


def _packet_text(facts: TurnFacts, delivery: Delivery) -> DeliveryText | None:
    """Deleting or replacing the file withdraws a packet that no one asked for."""
    from ..storage.packet_files import read_packet
    from ..storage.project_files import read_drift
    from ..storage.vouching import examine
    from .chain import for_delivery, prompt_of

    index = PacketIndex(facts.profile.store)
    path = Path(delivery.subject)
    with facts.profile.store.write():  # so that no correction comes between the row and its file
        row = index.by_id(delivery.packet_id)
        file = examine(path, row)
    if row and row.state == "withdrawn" and not delivery.asked_for:
        return None
    try:
        packet = file.packet or read_packet(path).packet  # which raises with the cause
        if row and file.is_vouched_for:
            prompt = prompt_of(row, packet)
        elif delivery.asked_for:
            prompt = scrub(for_delivery(packet).resume_prompt)
        else:
            raise UserError(f"{path} was changed after it was written, so it was not loaded. Use `resume`.")
    except UserError:
        drop_delivery(facts.profile.store, delivery)
        if row:
            index.disown(row)
        if path.exists():
            raise
        return None
    return DeliveryText(
        prompt=prompt,
        marker=prompt.strip()[:_MARKER_CHARS],
        drift=read_drift(packet),
        row=row,
    )
