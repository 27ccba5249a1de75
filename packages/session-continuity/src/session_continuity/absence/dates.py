"""Times as the note writes them."""

from datetime import date, tzinfo

from hermes_common.base.clock import MONTHS, WEEKDAYS, local, utc_offset


def short_weekday(day: date) -> str:
    return WEEKDAYS[day.weekday()][:3]


def short_date(day: date) -> str:
    return f"{short_weekday(day)} {day.day} {MONTHS[day.month - 1]}"


def short_time(timestamp: float, now: float, zone: tzinfo | None) -> str:
    """With no date if it is on the date of `now`, which the note opens with."""
    moment = local(timestamp, zone)
    today = local(now, zone).date()
    if moment.date() == today:
        return f"{moment:%H:%M}"
    year = f" {moment.year}" if moment.year != today.year else ""
    return f"{short_date(moment.date())}{year} {moment:%H:%M}"


def full_time(timestamp: float, zone: tzinfo | None) -> str:
    moment = local(timestamp, zone)
    day = f"{WEEKDAYS[moment.weekday()]} {moment.day} {MONTHS[moment.month - 1]} {moment.year}"
    return f"{day}, {moment:%H:%M} {utc_offset(timestamp, zone)}"
