"""The recap: each day's work, by project."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from hermes_common.base.clock import Period
from hermes_common.base.redact import scrub
from hermes_common.base.text import one_line
from hermes_common.conversation.messages import Session

from .work import DayOfWork


@dataclass(frozen=True)
class Entry:
    """One conversation on one day."""

    session: Session
    project: str | None
    day: date
    work: DayOfWork


@dataclass(frozen=True, kw_only=True)
class Totals:
    conversations: int
    active_seconds: int  # time in two conversations at once counts once
    files_changed: int
    commits: int


@dataclass(frozen=True, kw_only=True)
class SessionRecap:
    id: str
    title: str | None
    source: str
    active_seconds: int
    files: tuple[str, ...]
    commits: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class ProjectRecap:
    name: str  # the project's or, with none, the platform's
    totals: Totals
    sessions: tuple[SessionRecap, ...]


@dataclass(frozen=True, kw_only=True)
class DayRecap:
    date: str  # as in 2026-05-14
    totals: Totals
    projects: tuple[ProjectRecap, ...]  # the most time first, as are their sessions


@dataclass(frozen=True, kw_only=True)
class Recap:
    since: float
    totals: Totals
    days: tuple[DayRecap, ...]  # the latest first


def recap_of(entries: Sequence[Entry], since: float) -> Recap:
    by_day = defaultdict(list)
    for entry in entries:
        by_day[entry.day].append(entry)
    days = tuple(_day(day, by_day[day]) for day in sorted(by_day, reverse=True))
    return Recap(since=since, totals=_totals(entries), days=days)


def _day(day: date, entries: Sequence[Entry]) -> DayRecap:
    by_project = defaultdict(list)
    for entry in entries:
        by_project[entry.project or entry.session.source].append(entry)
    projects = [_project(name, own) for name, own in by_project.items()]
    projects.sort(key=lambda project: -project.totals.active_seconds)
    return DayRecap(date=day.isoformat(), totals=_totals(entries), projects=tuple(projects))


def _project(name: str, entries: Sequence[Entry]) -> ProjectRecap:
    sessions = sorted(map(_session, entries), key=lambda session: -session.active_seconds)
    return ProjectRecap(name=name, totals=_totals(entries), sessions=tuple(sessions))


def _session(entry: Entry) -> SessionRecap:
    return SessionRecap(
        id=entry.session.id,
        title=_masked(entry.session.title or "") or None,
        source=entry.session.source,
        active_seconds=_covered(entry.work.periods),
        files=tuple(map(_masked, dict.fromkeys(entry.work.files))),
        commits=tuple(map(_masked, entry.work.commits)),
    )


def _totals(entries: Sequence[Entry]) -> Totals:
    return Totals(
        conversations=len({entry.session.id for entry in entries}),
        active_seconds=_covered([period for entry in entries for period in entry.work.periods]),
        files_changed=len({path for entry in entries for path in entry.work.files}),
        commits=sum(len(entry.work.commits) for entry in entries),
    )


def _covered(periods: Sequence[Period]) -> int:
    """The seconds that lie in at least one of them."""
    seconds = 0.0
    reached = 0.0
    for period in sorted(periods):
        seconds += max(period.ended - max(period.began, reached), 0)
        reached = max(reached, period.ended)
    return round(seconds)


@lru_cache(maxsize=1024)  # the same files come up day after day
def _masked(text: str) -> str:
    return scrub(one_line(text))
