"""One person's clock, in the `hermes_agent_memory` table."""

from collections.abc import Mapping

from hermes_common.store import Store


class Memory:
    def __init__(self, store: Store, prefix: str, person: str = "local") -> None:
        """The terminal's owner has the bare prefix, which the Python class and the CLI share."""
        self._store = store
        self._prefix = prefix if person == "local" else f"{prefix}[{person}]"

    def timestamps(self) -> tuple[int, int] | None:
        """The last message and the last activity. None with no record; zeros after a reset."""
        keys = (f"{self._prefix}_last_message_ts", f"{self._prefix}_last_activity_ts")
        with self._store.read() as db:
            sql = "SELECT key, CAST(value AS INTEGER) FROM hermes_agent_memory WHERE key IN (?, ?)"
            found = {row[0]: row[1] for row in db.execute(sql, keys)}
        return (found.get(keys[0], 0), found.get(keys[1], 0)) if found else None

    def record_message(self, now: float) -> None:
        self._put({"last_message_ts": int(now), "last_activity_ts": int(now)}, now)

    def record_activity(self, now: float) -> None:
        self._put({"last_activity_ts": int(now)}, now)

    def record_check(self, label: str, gap_hours: float, now: float) -> None:
        self._put({"continuity_status": label, "gap_hours": f"{gap_hours:.2f}", "start_ts": int(now)}, now)

    def reset(self, now: float) -> None:
        self._put(
            {"last_message_ts": 0, "last_activity_ts": 0, "continuity_status": "fresh", "gap_hours": "0.00"},
            now,
        )

    def _put(self, values: Mapping[str, object], now: float) -> None:
        with self._store.write() as db:
            db.executemany(
                "REPLACE INTO hermes_agent_memory VALUES (?, ?, ?)",
                [(f"{self._prefix}_{name}", str(value), int(now)) for name, value in values.items()],
            )
