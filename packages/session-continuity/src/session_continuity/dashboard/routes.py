"""What the Activity tab can ask for."""

import time
from dataclasses import dataclass

from hermes_common.base.clock import duration, utc_offset, zoned_stamp
from hermes_common.dashboard.route import Route, Visit, reads

from ..absence.gap import MINUTE
from ..api import people, presence
from ..api.activity import recent_activity
from ..settings import Settings


@dataclass(frozen=True)
class WhoQuery:
    person: str = ""  # by default, whoever was active last


@dataclass(frozen=True, kw_only=True)
class PersonStatus:
    person: str
    people: list[str]
    label: str  # fresh, continuous or broken
    gap: str  # empty, like `last_spoke`, if they never spoke
    last_spoke: str
    last_note: str


@dataclass(frozen=True)
class MapQuery:
    person: str = "local"
    days: int = 14


@dataclass(frozen=True, kw_only=True)
class MapDay:
    date: str
    minutes_by_hour: list[float]
    active_seconds: float


@dataclass(frozen=True, kw_only=True)
class ActivityMap:
    days: list[MapDay]  # newest first
    zone: str
    current_streak: int
    active_seconds: float


def person_status(visit: Visit[Settings], asked: WhoQuery) -> PersonStatus:
    known = people.people(visit.profile, visit.caller)
    person = people.person_called(visit.caller, asked.person) if asked.person else known[0]
    found = presence.check(visit.profile, person)
    zone = presence.zone_of(visit.profile, person)
    return PersonStatus(
        person=person.person,
        people=[someone.person for someone in known],
        label=found.status.status_label,
        gap=duration(found.checked_at - found.last_here_at) if found.last_here_at else "",
        last_spoke=zoned_stamp(found.last_here_at, zone) if found.last_here_at else "",
        last_note=people.last_note(visit.profile, visit.caller, person),
    )


def activity_map(visit: Visit[Settings], asked: MapQuery) -> ActivityMap:
    person = people.person_called(visit.caller, asked.person)
    found = recent_activity(visit.profile, person, days=asked.days)
    days = [
        MapDay(
            date=row.day.isoformat(),
            minutes_by_hour=[round(seconds / MINUTE, 1) for seconds in row.seconds_by_hour],
            active_seconds=sum(row.seconds_by_hour),
        )
        for row in reversed(found.days)
    ]
    return ActivityMap(
        days=days,
        zone=utc_offset(time.time(), presence.zone_of(visit.profile, person)),
        current_streak=found.current_streak,
        active_seconds=sum(day.active_seconds for day in days),
    )


ROUTES: tuple[Route[Settings], ...] = (
    reads("standing", person_status, WhoQuery),
    reads("activity", activity_map, MapQuery),
)
