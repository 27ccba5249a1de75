"""When a person was here: checking it, and recording it."""

import time
from dataclasses import dataclass
from datetime import tzinfo

from hermes_common.base.errors import UserError
from hermes_common.conversation.caller import Caller
from hermes_common.profile.profile import Profile

from ..absence.continuity import NEVER, ContinuityStatus, LastHere, status_at
from ..locales import phrases_in
from ..settings import Settings
from ..storage import conversation_clocks
from ..storage.person_clock import PersonClock
from . import hermes_history


@dataclass(frozen=True, kw_only=True)
class Presence:
    status: ContinuityStatus
    checked_at: float
    last_here_at: int  # 0 for never
    last_note: str | None


def check(profile: Profile[Settings], caller: Caller) -> Presence:
    """It writes nothing."""
    now = time.time()
    if caller.private:
        last = recorded(profile, caller) or in_history(profile, caller)
    else:
        last = _in_conversation(profile, caller)
    return Presence(
        status=_status(profile, caller, last, now),
        checked_at=now,
        last_here_at=last.latest,
        last_note=_last_note(profile, caller) or None,
    )


def recorded(profile: Profile[Settings], caller: Caller) -> LastHere | None:
    """None until our own record of the caller begins."""
    return clock_of(profile, caller).recall().last_here


def in_history(profile: Profile[Settings], caller: Caller) -> LastHere:
    with profile.history() as history:
        exchange = hermes_history.last_spoke(history, caller)
    return LastHere(message_at=int(exchange.began), activity_at=int(exchange.ended))


def record_check(profile: Profile[Settings], caller: Caller, last: LastHere) -> ContinuityStatus:
    """Classify the time since `last`, and store the label and the gap. It moves no clock."""
    now = time.time()
    status = _status(profile, caller, last, now)
    clock_of(profile, caller).record_check(status.status_label, status.gap_hours, now)
    return status


def record_message(profile: Profile[Settings], caller: Caller) -> LastHere:
    now = time.time()
    clock_of(profile, caller).record_message(now)
    return LastHere(message_at=int(now), activity_at=int(now))


def record_activity(profile: Profile[Settings], caller: Caller) -> None:
    clock_of(profile, caller).record_activity(time.time())


def reset(profile: Profile[Settings], caller: Caller) -> None:
    clock_of(profile, caller).reset(time.time())


def zone_of(profile: Profile[Settings], caller: Caller) -> tzinfo | None:
    """Their own, or else Hermes'."""
    clock = PersonClock(profile.store, profile.settings.memory_key_prefix, caller.person)
    return clock.recall().zone or profile.zone


def _status(profile: Profile[Settings], caller: Caller, last: LastHere, now: float) -> ContinuityStatus:
    phrases = phrases_in(profile.settings.language or profile.locale)
    return status_at(now, last, profile.settings, zone_of(profile, caller), phrases)


def _in_conversation(profile: Profile[Settings], caller: Caller) -> LastHere:
    """For a group, since the person's own clock moves in their private chats too."""
    _require_known(caller)
    if clock := conversation_clocks.load(profile.store, caller.session_id):
        return LastHere(message_at=int(clock.moved_at), activity_at=int(clock.moved_at))
    with profile.history() as history:
        session = history.session(caller.session_id)
        if session is None:
            return NEVER
        exchange = hermes_history.last_exchange(history, session)
    return LastHere(message_at=int(exchange.began), activity_at=int(exchange.ended))


def _last_note(profile: Profile[Settings], caller: Caller) -> str:
    if not caller.private:  # one from an earlier release may give the time of a private chat
        return ""
    here = conversation_clocks.load(profile.store, caller.session_id)
    if here and here.note:
        return here.note
    # In a chat, a note from anywhere else may describe a private conversation.
    return conversation_clocks.latest_note(profile.store, caller.person) if caller.is_owner else ""


def clock_of(profile: Profile[Settings], caller: Caller) -> PersonClock:
    _require_known(caller)
    return PersonClock(profile.store, profile.settings.memory_key_prefix, caller.person)


def _require_known(caller: Caller) -> None:
    if not (caller.is_owner or caller.user_id):
        raise UserError("Hermes doesn't say who you are here. Run `hermes continuity` in a terminal.")
