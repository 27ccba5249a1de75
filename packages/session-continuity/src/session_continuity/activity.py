"""A map of activity by day and hour, and streaks of active days."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta, tzinfo

from hermes_common.clock import WEEKDAYS, Span, duration, local
from hermes_common.text import count

Days = dict[date, list[float]]  # seconds in each hour

_SHADES = ((0, "."), (10 * 60, "-"), (30 * 60, "+"), (float("inf"), "#"))
_STEP = 15 * 60  # every UTC offset is a multiple of this
_A_MESSAGE = 60  # seconds that a lone message counts for


def by_hour(spans: Iterable[Span], zone: tzinfo | None) -> Days:
    days: Days = {}
    for start, end in spans:
        first, lone = local(start, zone), max(_A_MESSAGE - (end - start), 0)
        days.setdefault(first.date(), [0.0] * 24)[first.hour] += lone
        while start < end:
            moment, stop = local(start, zone), min(end, (start // _STEP + 1) * _STEP)
            days.setdefault(moment.date(), [0.0] * 24)[moment.hour] += stop - start
            start = stop
    return days


def streaks(active: Iterable[date], today: date) -> tuple[int, int]:
    """The current and the longest run of days. Today doesn't break a run until it is over."""
    lengths: dict[date, int] = {}
    for day in sorted(active):
        lengths[day] = lengths.get(day - timedelta(1), 0) + 1
    return lengths.get(today) or lengths.get(today - timedelta(1), 0), max(lengths.values(), default=0)


def draw(days: Mapping[date, Sequence[float]], current: int, longest: int) -> str:
    """In ASCII, which every console and phone lines up."""
    lines = [" " * 10 + "".join(f"{hour:<6}" for hour in range(0, 24, 6)).rstrip()]
    for day, hours in days.items():
        cells = "".join(next(mark for most, mark in _SHADES if seconds <= most) for seconds in hours)
        total = duration(sum(hours)) if any(hours) else ""
        lines.append(f"{WEEKDAYS[day.weekday()][:3]} {day:%m-%d} {cells} {total}".rstrip())
    legend = "- up to 10 min   + up to 30   # more"
    return "\n".join(
        [*lines, "", legend, f"Current streak: {count(current, 'day')}. Longest: {count(longest, 'day')}."]
    )
