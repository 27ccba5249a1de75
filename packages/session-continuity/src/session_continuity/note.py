"""The note for the model. Hermes replays it on later turns, so every time in it is absolute."""

from collections.abc import Sequence
from datetime import date, tzinfo
from pathlib import PurePath
from typing import NamedTuple

from hermes_common.clock import MONTHS, WEEKDAYS, Span, active_seconds, duration, local
from hermes_common.history.model import Message
from hermes_common.redact import scrub
from hermes_common.talk import is_small_talk, past_greeting
from hermes_common.text import clip, clip_middle, one_line, quoted

from .gap import Gap, Label
from .workspace import Changes

MAX_CHARS = 600

_ADVICE = {
    "continuous": "Carry on.",
    "broken": "Briefly acknowledge the break, then carry on.",
    "fresh": "Start fresh: leave old topics and tasks alone unless the user raises them.",
}


class Previous(NamedTuple):
    id: str
    title: str
    last_at: float


class Situation(NamedTuple):
    label: Label
    person: Gap
    conversation: Gap | None = None  # None in a new session
    changes: Changes = Changes()
    live_checks: Sequence[tuple[str, float]] = ()
    previous: Previous | None = None
    active: Sequence[Span] = ()
    requests: Sequence[Message] = ()
    cwd: str = ""
    greeting: str = ""


def scheduled_note(now: float, zone: tzinfo | None) -> str:
    return f"[SESSION CONTINUITY: SCHEDULED] This run began {_full_time(now, zone)}."


def compose(situation: Situation) -> str:
    """The opening and the advice always fit. The rest takes what room is left, what changed first."""
    now, zone, changes = situation.person.now, situation.person.zone, situation.changes
    opening = (
        f"[SESSION CONTINUITY: {situation.label.upper()}] This message was sent {_full_time(now, zone)}. "
        f"{_absence(situation)}"
    )
    advice = _ADVICE[situation.label] if situation.person.last else ""
    room = MAX_CHARS - len(opening) - len(advice) - 1
    parts: list[str] = []

    def add(start: str, items: Sequence[str] = (), end: str = "", most: int = MAX_CHARS) -> None:
        nonlocal room
        if part := _listed(start, items, end, min(room, most) - 1):
            parts.append(part)
            room -= len(part) + 1

    add("", ["The machine restarted."] * changes.restarted)
    add("Git moved: ", [_name(repo, 90) for repo in changes.repos], ".", 130)
    files = [_file(path, situation.cwd) for path in changes.changed]
    gone = [_file(path, situation.cwd) for path in changes.gone]
    add("Changed since, so read again: ", files, ".", room - 50 * bool(gone))
    add("Gone: ", gone, ".")
    checks = [
        f"{_name(text, 50, quote=True)} at {_time(at, now, zone)} ({duration(now - at)} earlier)"
        for text, at in situation.live_checks
    ]
    add("Stale, so check again: ", checks, ".", 200)
    if previous := situation.previous:
        title = f"{_name(previous.title, 60, quote=True)}, " if previous.title else ""
        ended = (
            f"last active {_time(previous.last_at, now, zone)} ({duration(now - previous.last_at)} earlier)"
        )
        add("Previous session here: ", [f"{title}id {clip(one_line(previous.id), 48)}, {ended}"], ".")
    if active_seconds(situation.active) >= 60:
        since = _time(situation.active[0][0], now, zone)
        add("", [f"Active for {duration(active_seconds(situation.active))} since {since}."])
    add("Suggested greeting: ", [situation.greeting] * bool(situation.greeting))
    add("Work by day: ", _work_by_day(situation.requests, now, zone), ".")
    return " ".join(filter(None, (opening, *parts, advice)))


def _absence(situation: Situation) -> str:
    person, conversation = situation.person, situation.conversation
    if not person.last:
        return "There is no record of an earlier conversation with this user."

    def since(gap: Gap) -> str:
        return f"{_time(gap.last, gap.now, gap.zone)}, {duration(gap.seconds)} earlier"

    text = f"The user last spoke {since(person)}."
    if conversation and conversation.last and abs(conversation.seconds - person.seconds) > 300:
        text += f" This conversation last moved {since(conversation)}."
    return text + " The date has changed." * (
        (conversation or person).new_date and (conversation or person).seconds < 86400
    )


def _work_by_day(requests: Sequence[Message], now: float, zone: tzinfo | None) -> list[str]:
    """Each day's first request with a subject, the latest day first."""
    days: dict[date, str] = {}
    for request in requests:
        if request.at and not is_small_talk(request.text):
            days.setdefault(local(request.at, zone).date(), request.text)
    if set(days) <= {local(now, zone).date()}:
        return []
    return [
        f"{_day(day)} {_name(past_greeting(text[:2000]), 45, quote=True)}"
        for day, text in sorted(days.items())[::-1][:7]
    ]


def _listed(start: str, items: Sequence[str], end: str, room: int) -> str:
    for shown in range(min(len(items), 20), 0, -1):
        more = f" and {len(items) - shown} more" if shown < len(items) else ""
        if len(text := f"{start}{', '.join(items[:shown])}{more}{end}") <= room:
            return text
    return ""


def _name(text: str, limit: int, *, quote: bool = False) -> str:
    short = clip(one_line(scrub(text[:2000])), limit)
    return quoted(short) if quote else short


def _file(path: str, cwd: str) -> str:
    place = PurePath(path)
    name = place.relative_to(cwd).as_posix() if cwd and place.is_relative_to(cwd) else path
    name = one_line(scrub(name))
    name = clip_middle(name if len(name) <= 48 else f"…/{PurePath(name).name}", 48)
    return quoted(name) if " " in name else name


def _day(day: date) -> str:
    return f"{WEEKDAYS[day.weekday()][:3]} {day.day} {MONTHS[day.month - 1]}"


def _time(timestamp: float, now: float, zone: tzinfo | None) -> str:
    """With no date if it is on the date that the note opens with."""
    moment, today = local(timestamp, zone), local(now, zone)
    year = f" {moment.year}" if moment.year != today.year else ""
    return (
        f"{moment:%H:%M}" if moment.date() == today.date() else f"{_day(moment.date())}{year} {moment:%H:%M}"
    )


def _full_time(timestamp: float, zone: tzinfo | None) -> str:
    moment = local(timestamp, zone)
    offset = moment.isoformat(timespec="minutes")[-6:]
    return (
        f"{WEEKDAYS[moment.weekday()]} {moment.day} {MONTHS[moment.month - 1]} {moment.year}, "
        f"{moment:%H:%M} UTC{offset}"
    )
