"""The fields of `ContinuityStatus`, which are also the JSON of `check`."""

from datetime import tzinfo
from typing import Any

from .gap import Gap
from .greetings import greeting
from .settings import Settings


def status_at(
    now: float, timestamps: tuple[int, int], settings: Settings, zone: tzinfo | None, language: str
) -> dict[str, Any]:
    gap = Gap(max(timestamps), int(now), zone)
    label = gap.label(settings)
    return {
        "is_continuous": label == "continuous",
        "is_broken": label == "broken",
        "is_fresh": label == "fresh",
        "gap_hours": gap.seconds / 3600,
        "last_message_ts": timestamps[0],
        "last_activity_ts": timestamps[1],
        "current_ts": int(now),
        "status_label": label,
        "suggested_greeting": greeting(gap, label, language),
    }
