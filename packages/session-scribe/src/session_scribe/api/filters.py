"""What `--since` and `--project` stand for."""

import re
import time
from dataclasses import dataclass
from datetime import date, datetime, timedelta, tzinfo
from pathlib import Path

from hermes_common.base.clock import WEEKDAYS, local
from hermes_common.base.errors import UserError
from hermes_common.base.files import typed_path
from hermes_common.conversation.caller import Caller
from hermes_common.profile.profile import Profile
from hermes_common.profile.zones import zone_of
from hermes_common.sources.hermes.selection import Project, Selection, selected

from ..settings import Settings

_SINCE_FORMS = "Use 12h, 7d or 2w, today, yesterday, a weekday such as monday, or a date such as 2026-05-14."
_SPAN = re.compile(r"([0-9]{1,5}) ?([hdw])")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_LIKE_A_PATH = re.compile(r"^[.~]|[/\\]")
_UNIT_SECONDS = {"h": 3600, "d": 86400, "w": 7 * 86400}
_WEEKDAY_LETTERS = 3
_FIRST_DAY = date(1971, 1, 1)  # not every system has a local time for earlier ones


@dataclass(frozen=True, kw_only=True)
class Filter:
    """As a person typed it. An empty value keeps every session."""

    since: str = ""
    project: str = ""
    cwd: Path = Path()  # where a relative folder starts


NO_FILTER = Filter()


def selection_for(profile: Profile[Settings], caller: Caller, typed: Filter) -> Selection:
    since = moment_named(typed.since, time.time(), zone_of(profile, caller.person)) if typed.since else None
    project = _project_named(profile, caller, typed) if typed.project else None
    return Selection(since=since, project=project)


def moment_named(text: str, now: float, zone: tzinfo | None) -> float:
    """A span reaches back from now. A day begins at its midnight."""
    word = text.strip().lower()
    if span := _SPAN.fullmatch(word):
        return max(now - int(span[1]) * _UNIT_SECONDS[span[2]], 0)
    today = local(now, zone).date()
    day = _day_named(word, today)
    if day is None:
        raise UserError(f"--since can't be {text!r:.40}. {_SINCE_FORMS}")
    if day > today:
        raise UserError(f"--since {day} is in the future. {_SINCE_FORMS}")
    return datetime.combine(max(day, _FIRST_DAY), datetime.min.time(), zone).timestamp()


def _day_named(word: str, today: date) -> date | None:
    if word == "today":
        return today
    if word == "yesterday":
        return today - timedelta(days=1)
    for number, name in enumerate(WEEKDAYS):
        if len(word) >= _WEEKDAY_LETTERS and name.lower().startswith(word):
            return today - timedelta(days=(today.weekday() - number) % len(WEEKDAYS))
    try:
        return date.fromisoformat(word) if _DATE.fullmatch(word) else None
    except ValueError:
        return None


def _project_named(profile: Profile[Settings], caller: Caller, typed: Filter) -> Project:
    """Only the owner's text is looked up on the disk."""
    text = typed.project.strip()
    folder = typed_path(text, typed.cwd) if caller.is_owner else None
    readings = [Project(text)]
    if folder and _LIKE_A_PATH.search(text):
        readings.insert(0, Project(str(folder)))
    elif folder:
        readings.append(Project(str(folder)))
    with profile.history() as history:
        for project in readings:
            if next(selected(history, caller, Selection(project=project)), None):
                return project
    if folder and folder.is_dir():
        return Project(str(folder))
    here = ", `.` for this one" if caller.is_owner else ""
    raise UserError(
        f"No session worked in {text!r:.80}. --project takes a folder's whole path{here}, "
        "or a project's name, which is that of its folder."
    )
