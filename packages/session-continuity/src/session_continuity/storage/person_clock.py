"""One person's clock, in the `hermes_agent_memory` table."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import tzinfo

from hermes_common.base.clock import zone_named
from hermes_common.base.store import Store

from ..absence.continuity import LastHere

_MESSAGE = "last_message_ts"
_ACTIVITY = "last_activity_ts"
_LABEL = "continuity_status"
_GAP_HOURS = "gap_hours"
_CHECKED_AT = "start_ts"
_ZONE = "timezone"


@dataclass(frozen=True)
class PersonRecord:
    last_here: LastHere | None  # None with no record; zeros after a reset
    zone: tzinfo | None  # None unless they have set their own


@dataclass(frozen=True)
class _MemoryRow:
    key: str
    value: str
    updated_at: int


class PersonClock:
    def __init__(self, store: Store, prefix: str, person: str) -> None:
        """The terminal's owner has the bare prefix, which the Python class and the CLI share."""
        self._store = store
        self._prefix = prefix if person == "local" else f"{prefix}[{person}]"

    def recall(self) -> PersonRecord:
        """In one query, since every turn asks."""
        message = self._key(_MESSAGE)
        activity = self._key(_ACTIVITY)
        zone = self._key(_ZONE)
        # Other programs may write to this table, and the cast takes whatever they left.
        sql = (
            "SELECT key, value, CAST(value AS INTEGER) AS at FROM hermes_agent_memory WHERE key IN (?, ?, ?)"
        )
        with self._store.read() as db:
            rows = {row["key"]: row for row in db.execute(sql, (message, activity, zone))}
        times = {key: row["at"] for key, row in rows.items() if key != zone}
        last_here = LastHere(message_at=times.get(message, 0), activity_at=times.get(activity, 0))
        return PersonRecord(
            last_here=last_here if times else None,
            zone=zone_named(str(rows[zone]["value"])) if zone in rows else None,
        )

    def set_zone(self, name: str, now: float) -> None:
        self._put({_ZONE: name}, now)

    def record_message(self, now: float) -> None:
        self._put({_MESSAGE: int(now), _ACTIVITY: int(now)}, now)

    def record_activity(self, now: float) -> None:
        self._put({_ACTIVITY: int(now)}, now)

    def record_check(self, label: str, gap_hours: float, now: float) -> None:
        self._put({_LABEL: label, _GAP_HOURS: f"{gap_hours:.2f}", _CHECKED_AT: int(now)}, now)

    def reset(self, now: float) -> None:
        self._put({_MESSAGE: 0, _ACTIVITY: 0, _LABEL: "fresh", _GAP_HOURS: "0.00"}, now)

    def _key(self, name: str) -> str:
        return f"{self._prefix}_{name}"

    def _put(self, values: Mapping[str, object], now: float) -> None:
        with self._store.write():
            for name, value in values.items():
                row = _MemoryRow(key=self._key(name), value=str(value), updated_at=int(now))
                self._store.insert("hermes_agent_memory", row, replace=True)
