"""Keeping the person's clock and the conversation's, and deciding when a turn gets a note."""

import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from hermes_common.base.store import Store
from hermes_common.conversation.messages import Session
from hermes_common.conversation.turn import Turn
from hermes_common.profile.profile import Profile

from ..absence.gap import Gap
from ..settings import Settings
from ..storage import active_spans, conversation_clocks
from ..storage.conversation_clocks import ConversationClock
from ..storage.person_clock import PersonClock
from . import watching

if TYPE_CHECKING:
    from hermes_common.sources.hermes.history import History

    from .note_facts import BootTime


@dataclass(frozen=True)
class TurnOpening:
    note: str = ""  # for the model; empty on a quiet turn


class _LastTimes(NamedTuple):
    """0 for never."""

    person_spoke: float
    conversation_moved: float


def begin(profile: Profile[Settings], turn: Turn, *, booted_at: "BootTime") -> TurnOpening:
    from ..absence.note import scheduled_note

    if turn.starter == "cron" and profile.settings.inject_into_prompt:
        return TurnOpening(scheduled_note(turn.started_at, profile.zone))
    if turn.starter != "person":
        return TurnOpening()
    store = profile.store
    note = _note(profile, turn, booted_at)
    if note:
        clock = ConversationClock(
            session_id=turn.session_id, moved_at=turn.started_at, note=note, held=turn.has_image
        )
        conversation_clocks.save(store, clock)
    with store.write():
        _record_exchange(store, turn, until=turn.started_at)
        if profile.settings.auto_record_on_message:
            _person_clock(profile, turn).record_message(turn.started_at)
    return TurnOpening(note)


def end(profile: Profile[Settings], turn: Turn) -> None:
    """The gap runs from here, so that a long run by the agent is no absence."""
    if turn.starter == "person":
        now = time.time()
        store = profile.store
        with store.write():
            _record_exchange(store, turn, until=now)
            if profile.settings.auto_record_on_message:
                _person_clock(profile, turn).record_activity(now)
    if turn.starter in ("person", "notice") and watching.is_on(profile):
        watching.remember_turn(profile, turn)


def _note(profile: Profile[Settings], turn: Turn, booted_at: "BootTime") -> str:
    from ..absence.note import NoteFacts, compose
    from .note_facts import in_detail

    settings = profile.settings
    clock = conversation_clocks.load(profile.store, turn.session_id)
    last = _last_times(profile, turn, clock)
    # Our record keeps whole seconds, so "exactly 4 hours" is judged in whole seconds too.
    now = int(turn.started_at)
    person = Gap(int(last.person_spoke), now, profile.zone)
    conversation = None
    if not turn.first:
        conversation = Gap(int(last.conversation_moved or last.person_spoke), now, person.zone)
    # On the API server, someone with no id may or may not be new.
    is_known = turn.is_local or turn.sender_id or last.person_spoke
    if is_known and (conversation or person).worth_a_note:
        facts = NoteFacts(label=person.label(settings), person=person, conversation=conversation)
        _person_clock(profile, turn).record_check(facts.label, person.hours, turn.started_at)
        return compose(in_detail(profile, turn, facts, booted_at)) if settings.inject_into_prompt else ""
    if clock and clock.held and settings.inject_into_prompt:
        return clock.note
    return ""


def _last_times(profile: Profile[Settings], turn: Turn, clock: ConversationClock | None) -> _LastTimes:
    """Hermes' history is opened only for a clock that we have no record of."""
    from . import hermes_history

    last_here = _person_clock(profile, turn).last_here()
    moved = clock.moved_at if clock else 0.0
    if last_here and (clock or turn.first):
        return _LastTimes(last_here.latest, moved)
    with profile.history() as history:
        session = history.session(turn.session_id)
        if session and not moved and not turn.first:
            moved = _last_moved(profile.store, history, session)
        if last_here:
            return _LastTimes(last_here.latest, moved)
        exchange = hermes_history.last_spoke(history, hermes_history.speaker(turn, session))
    return _LastTimes(exchange.ended, moved)


def _last_moved(store: Store, history: "History", session: Session) -> float:
    """A branch or a compacted continuation begins with restamped copies, so its parent's clock holds."""
    from . import hermes_history

    continues = session.branched or history.continued_from(session)
    parent = conversation_clocks.load(store, session.parent_id) if continues else None
    return parent.moved_at if parent else hermes_history.last_exchange(history, session).ended


def _record_exchange(store: Store, turn: Turn, *, until: float) -> None:
    conversation_clocks.move(store, turn.session_id, until)
    active_spans.add(
        store, person=turn.person, session_id=turn.session_id, began=turn.started_at, ended=until
    )


def _person_clock(profile: Profile[Settings], turn: Turn) -> PersonClock:
    return PersonClock(profile.store, profile.settings.memory_key_prefix, turn.person)
