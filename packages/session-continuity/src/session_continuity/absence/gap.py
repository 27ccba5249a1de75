"""The time between two moments of activity, and what it is called."""

from dataclasses import dataclass
from datetime import timedelta, tzinfo
from typing import Literal

from hermes_common.base.clock import PAUSE, local

from ..settings import Settings

GapLabel = Literal["continuous", "broken", "fresh"]

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR

_LATEST_BEDTIME = timedelta(hours=2)  # after midnight
_WAKING_HOURS = range(5, 13)


@dataclass(frozen=True)
class Gap:
    last: float  # 0 if there has been nothing yet
    now: float
    zone: tzinfo | None = None

    @property
    def seconds(self) -> float:
        """Never negative, even if the clock was set back."""
        return max(self.now - self.last, 0) if self.last else 0

    @property
    def hours(self) -> float:
        return self.seconds / HOUR

    def label(self, settings: Settings) -> GapLabel:
        if not self.last or self.hours >= settings.fresh_threshold_hours:
            return "fresh"
        return "broken" if self.hours >= settings.gap_threshold_hours else "continuous"

    @property
    def new_date(self) -> bool:
        return bool(self.last) and local(self.now, self.zone).date() != local(self.last, self.zone).date()

    @property
    def worth_a_note(self) -> bool:
        return not self.last or self.seconds >= PAUSE or self.new_date

    @property
    def spans_night(self) -> bool:
        """The person was away from 2 to 5 last night, and is back by early afternoon."""
        now = local(self.now, self.zone).replace(tzinfo=None)
        left = local(self.last, self.zone).replace(tzinfo=None)
        midnight = now.replace(hour=0, minute=0, second=0, microsecond=0)
        return bool(self.last) and left <= midnight + _LATEST_BEDTIME and now.hour in _WAKING_HOURS
