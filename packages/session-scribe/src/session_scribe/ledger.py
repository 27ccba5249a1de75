"""Our record of every title that we changed, and of the commands that changed them."""

import sqlite3
import time
from collections.abc import Iterable

from hermes_common.history.model import Session
from hermes_common.store import Store

from .titles.ownership import Change, Origin


class Ledger:
    def __init__(self, store: Store) -> None:
        self._store = store

    def changes(self, session_id: str) -> list[Change]:
        """Newest first."""
        return self._select("session_id = ?", session_id)

    def in_batch(self, batch: int) -> list[Change]:
        return self._select("batch = ? AND can_undo", batch)

    def once_titled(self, title: str) -> list[str]:
        found = self._select("? COLLATE NOCASE IN (old, new) AND state = 'done'", title)
        return list(dict.fromkeys(change.session_id for change in found))

    def intend(
        self,
        session: Session,
        was: Origin,
        new: str | None,
        origin: Origin,
        batch: int | None,
        can_undo: bool,
    ) -> int:
        with self._store.write() as db:
            db.execute(
                "UPDATE changes SET state = 'done' WHERE session_id = ? AND state = 'pending' AND new IS ?",
                (session.id, session.title),
            )
            cursor = db.execute(
                "INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, 'pending', ?)",
                (
                    session.id,
                    time.time(),
                    batch,
                    session.title,
                    session.title_source,
                    was,
                    new,
                    origin,
                    can_undo,
                ),
            )
        return cursor.lastrowid or 0

    def settle(self, change_id: int, *, written: bool) -> None:
        outcome = "UPDATE changes SET state = 'done'" if written else "DELETE FROM changes"
        with self._store.write() as db:
            db.execute(f"{outcome} WHERE id = ?", (change_id,))

    def note_rename(self, session: Session, last: Change) -> None:
        """A person replaced our title. From now on it is theirs, even if they type ours again."""
        before = Session(session.id, title=last.new)
        self.settle(self.intend(before, last.origin, session.title, Origin.PERSON, None, False), written=True)

    def spend(self, changes: Iterable[Change]) -> None:
        """These have been undone, or can no longer be."""
        with self._store.write() as db:
            db.executemany("UPDATE changes SET can_undo = 0 WHERE id = ?", [(c.id,) for c in changes])

    def open_batch(self, actor: str, kind: str) -> int:
        """A batch that was cut short goes on, so that one `undo` covers all of it."""
        with self._store.write() as db:
            last = db.execute("SELECT * FROM batches WHERE actor = ? ORDER BY id DESC", (actor,)).fetchone()
            if last and last["kind"] == kind and not last["finished"]:
                return int(last["id"])
            return db.execute("INSERT INTO batches VALUES (NULL, ?, ?, 0)", (actor, kind)).lastrowid or 0

    def close_batch(self, batch: int) -> None:
        with self._store.write() as db:
            db.execute("UPDATE batches SET finished = 1 WHERE id = ?", (batch,))

    def last_batch(self, actor: str) -> int | None:
        with self._store.read() as db:
            found: int | None = db.execute(
                "SELECT MAX(batch) FROM changes JOIN batches ON batches.id = batch WHERE actor = ? AND "
                "can_undo",
                (actor,),
            ).fetchone()[0]
        return found

    def _select(self, condition: str, value: object) -> list[Change]:
        with self._store.read() as db:
            rows = db.execute(
                f"SELECT * FROM changes WHERE {condition} ORDER BY id DESC", (value,)
            ).fetchall()
        return [_change(row) for row in rows]


def _change(row: sqlite3.Row) -> Change:
    return Change(*row)._replace(old_origin=Origin(row["old_origin"]), origin=Origin(row["origin"]))
