"""`history`: a map of activity, in ASCII, which every console and phone lines up."""

from dataclasses import dataclass

from hermes_common.base.clock import duration
from hermes_common.base.records import JsonObject
from hermes_common.base.text import count
from hermes_common.commands.command import Invocation, Result
from hermes_common.commands.options import option

from ..absence.activity import HOURS_A_DAY, Activity, DayActivity
from ..absence.dates import short_weekday
from ..absence.gap import MINUTE
from ..api.activity import MOST_DAYS, whole_activity
from ..settings import Settings

_DATE_COLUMNS = len("Mon 03-02 ")
_HOURS_PER_LABEL = 6
_LIGHT_MINUTES = 10
_MEDIUM_MINUTES = 30
_LEGEND = f"- up to {_LIGHT_MINUTES} min   + up to {_MEDIUM_MINUTES}   # more"


@dataclass(frozen=True, kw_only=True)
class HistoryOptions:
    days: int = option(14, f"How many days to draw, up to {MOST_DAYS}.", value="N")


def history(call: Invocation[Settings], options: HistoryOptions) -> Result:
    """Draw your activity by day and hour, with streaks."""
    activity = whole_activity(call.profile, call.caller, days=options.days)
    data = {
        "days": [_day_json(day) for day in activity.days],
        "current_streak": activity.current_streak,
        "longest_streak": activity.longest_streak,
    }
    return Result(data, _draw(activity))


def _day_json(row: DayActivity) -> JsonObject:
    minutes = [round(seconds / MINUTE, 1) for seconds in row.seconds_by_hour]
    return {"date": row.day.isoformat(), "minutes_by_hour": minutes}


def _draw(activity: Activity) -> str:
    hours = "".join(f"{hour:<{_HOURS_PER_LABEL}}" for hour in range(0, HOURS_A_DAY, _HOURS_PER_LABEL))
    heading = " " * _DATE_COLUMNS + hours.rstrip()
    current = count(activity.current_streak, "day")
    longest = count(activity.longest_streak, "day")
    rows = [_draw_day(day) for day in activity.days]
    return "\n".join([heading, *rows, "", _LEGEND, f"Current streak: {current}. Longest: {longest}."])


def _draw_day(row: DayActivity) -> str:
    cells = "".join(_shade(seconds) for seconds in row.seconds_by_hour)
    line = f"{short_weekday(row.day)} {row.day:%m-%d} {cells}"
    total = sum(row.seconds_by_hour)
    return f"{line} {duration(total)}" if total else line


def _shade(seconds: float) -> str:
    if not seconds:
        return "."
    if seconds <= _LIGHT_MINUTES * MINUTE:
        return "-"
    return "+" if seconds <= _MEDIUM_MINUTES * MINUTE else "#"
