"""Whether what was sent has really arrived. A failed turn, /retry and /undo all take it away again."""

from dataclasses import replace

from hermes_common.profile.profile import Profile

from ..settings import Settings
from ..storage.deliveries import Delivery, drop_delivery, save_delivery, unanswered_packets
from ..storage.packet_index import PacketIndex
from .turn_facts import TurnFacts

# A host that keeps no added text would otherwise be sent it on every turn.
_MOST_REPEATS = 5
_MOST_LOSSES = 1


def follow_up(facts: TurnFacts, delivery: Delivery) -> Delivery | None:
    """The delivery, if this turn is to bring it."""
    live = facts.turn.live_history
    if delivery.progress == "due":
        return delivery
    if live is None:
        return delivery if facts.turn.first else None
    if live.holds(delivery.marker):
        if delivery.kind == "reminder":  # it lies too deep in the history to look for on every turn
            _settle(facts.profile, delivery)
        elif delivery.progress == "sent":  # that turn was interrupted
            confirm(facts.profile, delivery)
        return None
    if delivery.progress == "sent":
        return delivery
    if facts.compaction == delivery.compaction:  # after a compaction, the reminder takes over
        was_undone = live.user_messages() <= delivery.position
        if was_undone and delivery.repeats < _MOST_REPEATS:
            return replace(delivery, repeats=delivery.repeats + 1)
        if not was_undone and delivery.losses < _MOST_LOSSES:
            return replace(delivery, losses=delivery.losses + 1)
    _settle(facts.profile, delivery)
    return None


def confirm(profile: Profile[Settings], delivery: Delivery) -> None:
    """The model has had the turn that carried it."""
    with profile.store.write():
        save_delivery(profile.store, replace(delivery, progress="answered"))
        PacketIndex(profile.store).mark_received(delivery.packet_id, delivery.session_id)


def release_packets(profile: Profile[Settings], session_id: str) -> None:
    """The session is closed. A packet that never arrived there waits again."""
    for delivery in unanswered_packets(profile.store, session_id):
        withhold(profile, delivery)


def withhold(profile: Profile[Settings], delivery: Delivery) -> None:
    with profile.store.write():
        drop_delivery(profile.store, delivery)
        PacketIndex(profile.store).release(delivery.packet_id, delivery.session_id)


def _settle(profile: Profile[Settings], delivery: Delivery) -> None:
    save_delivery(profile.store, replace(delivery, progress="settled"))
