"""What the model is given at the start of a turn: a packet, a pointer to earlier work, or a reminder."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from hermes_common.conversation.turn import Turn
from hermes_common.profile.profile import Profile

from ..settings import Settings
from ..storage.deliveries import Delivery, deliveries_for, save_delivery
from ..storage.packet_index import PacketIndex
from ..storage.tallies import read_tally
from .arrival import open_deliveries
from .receipt import follow_up, withhold
from .turn_facts import TurnFacts

if TYPE_CHECKING:
    from .pickup_text import DeliveryText


@dataclass(frozen=True)
class Pickup:
    delivery: Delivery
    content: "DeliveryText"
    may_be_dropped: bool  # a reply then proves nothing, and the next turn looks for it


@dataclass(frozen=True)
class TurnStart:
    pickup: Pickup | None = None
    wants_reading: bool = False  # the session was compacted, and the model hasn't read it since


def pick_up(profile: Profile[Settings], turn: Turn, left_sessions: Collection[str] = ()) -> TurnStart:
    """One thing a turn. `left_sessions` are those that this process has closed, as `/new` does."""
    facts = TurnFacts(profile, turn)
    stored = deliveries_for(profile.store, turn.session_id, turn.person)
    deliveries = open_deliveries(facts, stored, left_sessions)
    wants_reading = False
    if _has_new_compaction(facts):
        from .reminder import plan_reminder

        plan = plan_reminder(facts)
        wants_reading = plan.wants_reading
        if plan.delivery:
            deliveries = [*(other for other in deliveries if other.kind != "reminder"), plan.delivery]
    if turn.has_image:  # Hermes would drop the text, so it waits for the next turn
        return TurnStart(wants_reading=wants_reading)
    for delivery in deliveries:
        due = follow_up(facts, delivery)
        if due and (pickup := _send(facts, due)):
            return TurnStart(pickup, wants_reading)
    return TurnStart(wants_reading=wants_reading)


def _has_new_compaction(facts: TurnFacts) -> bool:
    profile = facts.profile
    if not (profile.settings.remind_after_compaction and facts.compaction):
        return False
    return read_tally(profile.store, facts.turn.session_id).reminded != facts.compaction


def _send(facts: TurnFacts, delivery: Delivery) -> Pickup | None:
    from .pickup_text import text_of

    store = facts.profile.store
    if delivery.kind != "packet":  # settled first, so that a text which can't be made is tried only once
        save_delivery(store, replace(delivery, progress="settled"))
    if not (delivery.asked_for or facts.is_on):
        if delivery.kind == "packet":
            withhold(facts.profile, delivery)
        return None
    content = text_of(facts, delivery)
    if content is None:
        return None
    live = facts.turn.live_history
    sent = replace(
        delivery,
        progress="sent",
        marker=content.marker,
        position=live.user_messages() if live else 0,
        compaction=facts.compaction,
    )
    with store.write():
        is_current = content.row is None or content.row == PacketIndex(store).by_id(content.row.id)
        if is_current:
            save_delivery(store, sent)
    if not is_current:  # it was amended or withdrawn while its text was made
        return _send(facts, delivery)
    return Pickup(sent, content, may_be_dropped=live is not None and live.joins_last_message())
