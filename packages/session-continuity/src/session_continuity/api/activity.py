"""A person's activity over the days. Hermes' history stands in for the time before our own record."""

import time

from hermes_common.base.clock import Period, bursts
from hermes_common.base.errors import UserError
from hermes_common.conversation.caller import Caller
from hermes_common.profile.profile import Profile

from ..absence.activity import Activity, activity_until
from ..absence.gap import DAY
from ..settings import Settings
from ..storage import active_spans
from .presence import zone_of

MOST_DAYS = 366
_SPARE_DAYS = 2  # read beyond those wanted, as today may be idle and a local day can be 25 hours


def whole_activity(profile: Profile[Settings], caller: Caller, *, days: int) -> Activity:
    """It reads all of the history, for the longest streak."""
    return _activity(profile, caller, days=days, since=0)


def recent_activity(profile: Profile[Settings], caller: Caller, *, days: int) -> Activity:
    """It reads no further back than the days and the current streak go, so the longest may be missed."""
    days_read = days
    while True:
        found = _activity(profile, caller, days=days, since=time.time() - (days_read + _SPARE_DAYS) * DAY)
        if found.current_streak < days_read:
            return found
        days_read *= 2


def _activity(profile: Profile[Settings], caller: Caller, *, days: int, since: float) -> Activity:
    if caller.user_id and not caller.private:
        raise UserError("Your history covers your private chats too. Ask in a private chat.")
    if not 1 <= days <= MOST_DAYS:
        raise UserError(f"--days must be from 1 to {MOST_DAYS}.")
    now = time.time()
    spans = active_spans.of_person(profile.store, caller.person, since=since)
    record_began = active_spans.first_began(profile.store, caller.person) or now
    if since < record_began:
        with profile.history() as history:
            spans += [
                Period(at, at) for at in history.message_times(caller, since=since, before=record_began)
            ]
    return activity_until(now, bursts(spans), zone_of(profile, caller), days=days)
