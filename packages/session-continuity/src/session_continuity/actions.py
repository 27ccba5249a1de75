"""What each command does."""

import time
from datetime import timedelta

from hermes_common import clock
from hermes_common.commands.table import Call, Result
from hermes_common.errors import UserError
from hermes_common.language import hermes_language
from hermes_common.text import table

from . import activity, past
from .greetings import greeting_language
from .journal import Journal
from .memory import Memory
from .settings import Settings
from .status import status_at

_MOST_DAYS = 366


def check(call: Call[Settings]) -> Result:
    profile, caller, now = call.profile, call.caller, time.time()
    timestamps = _memory(call).timestamps()
    if timestamps is None:
        with profile.history() as hermes:
            began, ended = past.last_spoke(hermes, caller)
        timestamps = (int(began), int(ended))
    language = greeting_language(profile.settings.language or hermes_language(profile.config))
    status, journal = (
        status_at(now, timestamps, profile.settings, profile.zone, language),
        Journal(profile.store),
    )
    standing = journal.standing(caller.session_id)
    # In a chat, a note from anywhere else may describe a private conversation.
    note = (standing.note if standing else "") or (
        journal.latest_note(caller.person) if caller.is_owner else ""
    )
    last = max(timestamps)
    rows = [
        ("Now", status["status_label"]),
        (
            "Last spoke",
            f"{clock.stamp(last, profile.zone)}, {clock.duration(now - last)} ago" if last else "never",
        ),
        ("Greeting", status["suggested_greeting"]),
        ("Last note", note or "none"),
    ]
    return Result(status | {"last_note": note or None}, table(rows))


def record(call: Call[Settings]) -> Result:
    _memory(call).record_message(now := time.time())
    return Result(
        {"recorded_ts": int(now)}, lead=f"Recorded activity at {clock.stamp(now, call.profile.zone)}."
    )


def reset(call: Call[Settings]) -> Result:
    _memory(call).reset(time.time())
    return Result({"reset": True}, lead="Reset. The next check is fresh.")


def history(call: Call[Settings]) -> Result:
    if not 1 <= call.args.days <= _MOST_DAYS:
        raise UserError(f"--days must be from 1 to {_MOST_DAYS}.")
    profile, now = call.profile, time.time()
    spans = Journal(profile.store).of_person(call.caller.person)
    with profile.history() as hermes:
        earlier = [(at, at) for at in past.message_times(hermes, call.caller, spans[0][0] if spans else now)]
    active, today = (
        activity.by_hour(clock.bursts([*earlier, *spans]), profile.zone),
        clock.local(now, profile.zone).date(),
    )
    shown = {
        day: active.get(day, [0.0] * 24)
        for day in (today - timedelta(n) for n in reversed(range(call.args.days)))
    }
    current, longest = activity.streaks(active, today)
    days = [
        {"date": day.isoformat(), "minutes_by_hour": [round(s / 60, 1) for s in hours]}
        for day, hours in shown.items()
    ]
    return Result(
        {"days": days, "current_streak": current, "longest_streak": longest},
        activity.draw(shown, current, longest),
    )


def _memory(call: Call[Settings]) -> Memory:
    if not (call.caller.is_owner or call.caller.user_id):
        raise UserError("Hermes doesn't say who you are here. Run `hermes continuity` in a terminal.")
    return Memory(call.profile.store, call.profile.settings.memory_key_prefix, call.caller.person)
