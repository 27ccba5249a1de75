"""A greeting that fits the gap and the hour."""

from hermes_common.base.clock import duration, local

from ..locales import Phrases
from .gap import HOUR, MINUTE, Gap, GapLabel

_MORNING = range(5, 12)
_AFTERNOON = range(12, 17)
_EVENING = range(17, 23)
_MOMENTS = 5 * MINUTE


def greeting(gap: Gap, label: GapLabel, phrases: Phrases) -> str:
    hello = _hello(local(gap.now, gap.zone).hour, phrases)
    return _template(gap, label, phrases).format(hello=hello, gap=_length(gap, phrases))


def _template(gap: Gap, label: GapLabel, phrases: Phrases) -> str:
    if not gap.last:
        return phrases.first_meeting
    if label == "fresh":
        return phrases.fresh_start
    if label == "broken":
        return phrases.after_night if gap.spans_night else phrases.after_break
    if gap.seconds < _MOMENTS:
        return phrases.after_moments
    return phrases.after_minutes if gap.seconds < HOUR else phrases.after_hours


def _hello(hour: int, phrases: Phrases) -> str:
    if hour in _MORNING:
        return phrases.hello_morning
    if hour in _AFTERNOON:
        return phrases.hello_afternoon
    return phrases.hello_evening if hour in _EVENING else phrases.hello_night


def _length(gap: Gap, phrases: Phrases) -> str:
    number, unit = duration(gap.seconds).split()
    units = {"min": phrases.unit_minutes, "h": phrases.unit_hours, "days": phrases.unit_days}
    return f"{number} {units[unit]}"
