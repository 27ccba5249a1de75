"""After a compaction: one reading by the model, and the reminders before and after it."""

import time
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from hermes_common.conversation.caller import Caller
from hermes_common.conversation.completer import Completer, ModelError
from hermes_common.conversation.turn import Turn
from hermes_common.profile.profile import Profile

from ..packet.build import draft_packet
from ..packet.inputs import GatheredEvidence, StatedValues
from ..packet.reminder import reminder
from ..settings import Settings
from ..storage.compactions import Compaction, read_compaction, update_compaction
from ..storage.deliveries import Delivery, save_delivery
from ..storage.tallies import read_tally, update_tally
from .gather import gather
from .reading import understand
from .scope import HandoffScope
from .turn_facts import TurnFacts

_MOST_TRIES = 2


@dataclass(frozen=True, kw_only=True)
class ReminderPlan:
    delivery: Delivery | None = None
    wants_reading: bool = False


def plan_reminder(facts: TurnFacts) -> ReminderPlan:
    """The record is restated at once, and the rest on the first turn after the reading is in."""
    store = facts.profile.store
    turn = facts.turn
    mark = facts.compaction
    compaction = read_compaction(store, turn.session_id, mark)
    wants_reading = _wants_reading(facts, compaction)
    # The last try may still be under way.
    may_get_reading = compaction.reading == "pending" and (wants_reading or compaction.tries > 0)
    delivery = None
    if facts.is_on and (compaction.reading == "done" or not compaction.gave_record):
        delivery = Delivery(
            session_id=turn.session_id,
            kind="reminder",
            person=turn.person,
            chat=facts.caller.chat,
            at=time.time(),
        )
    if delivery or not may_get_reading:
        with store.write():
            if delivery:
                save_delivery(store, delivery)
                update_compaction(store, turn.session_id, mark, lambda old: replace(old, gave_record=True))
            if not may_get_reading:
                _close(facts)
    return ReminderPlan(delivery=delivery, wants_reading=wants_reading)


def reminder_text(facts: TurnFacts) -> str:
    profile = facts.profile
    compaction = read_compaction(profile.store, facts.turn.session_id, facts.compaction)
    found = _evidence(facts)
    read = understand(profile, found)
    count = read.outcome.reading.count
    if compaction.reading == "done" and count:  # what was typed since is in the model's live context
        read = replace(read, material=replace(read.material, thread=read.material.thread[:count]))
    draft = draft_packet(StatedValues(), found, read, packet_id="", now=datetime.now(UTC), zone=found.zone)
    if not draft.brief.unread:  # a reading has nothing to add
        _close(facts)
    return reminder(draft.packet)


def read_after_compaction(profile: Profile[Settings], turn: Turn, model: Completer) -> None:
    """It waits on the model, so it never runs in a hook. Raises `ModelError`."""
    facts = TurnFacts(profile, replace(turn, may_be_compacted=True))
    mark = facts.compaction
    store = profile.store
    if not (mark and facts.is_on):
        return
    with store.write():
        compaction = read_compaction(store, turn.session_id, mark)
        if read_tally(store, turn.session_id).reminded == mark or not _wants_reading(facts, compaction):
            return
        update_compaction(store, turn.session_id, mark, lambda old: replace(old, tries=old.tries + 1))
    is_read = False
    try:
        outcome = understand(profile, _evidence(facts), model, purpose="after_compaction").outcome
        if outcome.problem:
            raise ModelError(f"The reading after a compaction failed. {outcome.problem}")
        is_read = True
    finally:
        update_compaction(
            store, turn.session_id, mark, lambda old: replace(old, reading="done" if is_read else "failed")
        )


def _wants_reading(facts: TurnFacts, compaction: Compaction) -> bool:
    settings = facts.profile.settings
    allowed = settings.remind_after_compaction and settings.read_after_compaction and facts.is_on
    return allowed and compaction.reading == "pending" and compaction.tries < _MOST_TRIES


def _close(facts: TurnFacts) -> None:
    mark = facts.compaction
    update_tally(facts.profile.store, facts.turn.session_id, lambda old: replace(old, reminded=mark))


def _evidence(facts: TurnFacts) -> GatheredEvidence:
    caller = Caller.of(facts.session) if facts.session else facts.caller
    scope = HandoffScope(cwd=Path(facts.turn.folder), in_chat=True)
    return gather(facts.profile, caller, scope).evidence
