"""Where a person stands now, given when they were last here."""

from dataclasses import dataclass
from datetime import tzinfo

from ..locales import Phrases
from ..settings import Settings
from .gap import Gap
from .greeting import greeting


@dataclass(frozen=True)
class LastHere:
    """Unix times, with 0 for never."""

    message_at: int
    activity_at: int

    @property
    def latest(self) -> int:
        return max(self.message_at, self.activity_at)


NEVER = LastHere(message_at=0, activity_at=0)


@dataclass
class ContinuityStatus:
    """Its fields are also the JSON of `check`."""

    is_continuous: bool
    is_broken: bool
    is_fresh: bool
    gap_hours: float
    last_message_ts: int
    last_activity_ts: int
    current_ts: int
    status_label: str
    suggested_greeting: str


def status_at(
    now: float, last: LastHere, settings: Settings, zone: tzinfo | None, phrases: Phrases
) -> ContinuityStatus:
    gap = Gap(last.latest, int(now), zone)
    label = gap.label(settings)
    return ContinuityStatus(
        is_continuous=label == "continuous",
        is_broken=label == "broken",
        is_fresh=label == "fresh",
        gap_hours=gap.hours,
        last_message_ts=last.message_at,
        last_activity_ts=last.activity_at,
        current_ts=int(now),
        status_label=label,
        suggested_greeting=greeting(gap, label, phrases),
    )
