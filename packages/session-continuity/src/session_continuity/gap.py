"""What an absence means."""

from datetime import timedelta, tzinfo
from typing import Literal, NamedTuple

from hermes_common.clock import PAUSE, local

from .settings import Settings

Label = Literal["continuous", "broken", "fresh"]


class Gap(NamedTuple):
    last: float  # 0 if there has been nothing yet
    now: float
    zone: tzinfo | None = None

    @property
    def seconds(self) -> float:
        """Never negative, even if the clock was set back."""
        return max(self.now - self.last, 0) if self.last else 0

    def label(self, settings: Settings) -> Label:
        hours = self.seconds / 3600
        if not self.last or hours >= settings.fresh_threshold_hours:
            return "fresh"
        return "broken" if hours >= settings.gap_threshold_hours else "continuous"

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
        return bool(self.last) and left <= midnight + timedelta(hours=2) and 5 <= now.hour < 13
