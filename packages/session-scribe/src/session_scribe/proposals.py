"""Titles that were worked out but not yet written. They let a batch resume, and a preview be applied."""

from typing import NamedTuple

from hermes_common.store import Store

from .titles.ownership import Origin


class Proposal(NamedTuple):
    session_id: str
    basis: str  # what it was worked out from; it is stale when this differs
    old: str | None
    new: str | None  # None when the title stays
    origin: Origin
    reason: str


class Proposals:
    """One person's, for one command."""

    def __init__(self, store: Store, actor: str, kind: str) -> None:
        self._store = store
        self._key = (actor, kind)

    def get(self, session_id: str, basis: str) -> Proposal | None:
        return next(iter(self._select("session_id = ? AND basis = ?", session_id, basis)), None)

    def put(self, proposal: Proposal) -> None:
        with self._store.write() as db:
            db.execute("REPLACE INTO proposals VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0)", (*self._key, *proposal))

    def drop(self, session_id: str) -> None:
        with self._store.write() as db:
            sql = "DELETE FROM proposals WHERE actor = ? AND kind = ? AND session_id = ?"
            db.execute(sql, (*self._key, session_id))

    def mark_shown(self, session_ids: list[str]) -> None:
        """These, and no others, are now the preview."""
        with self._store.write() as db:
            db.execute("UPDATE proposals SET shown = 0 WHERE actor = ? AND kind = ?", self._key)
            db.executemany(
                "UPDATE proposals SET shown = 1 WHERE actor = ? AND kind = ? AND session_id = ?",
                [(*self._key, session_id) for session_id in session_ids],
            )

    def shown(self) -> list[Proposal]:
        return self._select("shown")

    def _select(self, condition: str, *values: str) -> list[Proposal]:
        with self._store.read() as db:
            rows = db.execute(
                "SELECT session_id, basis, old, new, origin, reason FROM proposals"
                f" WHERE actor = ? AND kind = ? AND {condition} ORDER BY session_id DESC",
                (*self._key, *values),
            ).fetchall()
        return [Proposal(row[0], row[1], row[2], row[3], Origin(row[4]), row[5]) for row in rows]
