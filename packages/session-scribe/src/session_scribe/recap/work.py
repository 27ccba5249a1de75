"""One conversation's work, split by the day on which each part happened."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta, tzinfo
from itertools import pairwise

from hermes_common.base.clock import PAUSE, Period, local
from hermes_common.conversation.commits import commit_subject, commits_made
from hermes_common.conversation.file_uses import file_uses
from hermes_common.conversation.steps import Step


@dataclass
class DayOfWork:
    periods: list[Period] = field(default_factory=list)
    files: list[str] = field(default_factory=list)  # written or removed, as often as that happened
    commits: list[str] = field(default_factory=list)  # their subjects; empty where the record has none


def work_by_day(
    moments: Iterable[float], steps: Iterable[Step], zone: tzinfo | None
) -> dict[date, DayOfWork]:
    days: defaultdict[date, DayOfWork] = defaultdict(DayOfWork)
    for spell in _spells(moments):
        for day, period in _split_at_midnight(spell, zone):
            days[day].periods.append(period)
    for step in steps:
        files = [use.path for use in file_uses(step) if use.action != "read"]
        commits = commits_made(step)
        if files or commits:
            work = days[local(step.at, zone).date()]
            work.files += files
            _add_commits(work, step, commits)
    return dict(days)


def _spells(moments: Iterable[float]) -> Iterator[Period]:
    """A long silence is no work, even within a turn: it may have waited all night for an approval."""
    ordered = sorted(moments)
    if not ordered:
        return
    began = ordered[0]
    for earlier, later in pairwise(ordered):
        if later - earlier > PAUSE:
            yield Period(began, earlier)
            began = later
    yield Period(began, ordered[-1])


def _split_at_midnight(period: Period, zone: tzinfo | None) -> Iterator[tuple[date, Period]]:
    began = period.began
    day = local(began, zone).date()
    while day < local(period.ended, zone).date():
        following = day + timedelta(days=1)
        midnight = datetime.combine(following, time(), zone).timestamp()
        yield day, Period(began, midnight)
        began = midnight
        day = following
    yield day, Period(began, period.ended)


def _add_commits(work: DayOfWork, step: Step, commits: dict[int, str]) -> None:
    for place, record in commits.items():
        command = step.commands[place]
        subject = commit_subject(record, command)
        if "--amend" in command.words and work.commits:
            work.commits[-1] = subject or work.commits[-1]
        else:
            work.commits.append(subject)
