"""Each conversation's clock and last note, and when each person was active."""

from collections.abc import Iterable
from typing import NamedTuple

from hermes_common.clock import PAUSE, Span, bursts
from hermes_common.store import Store


class Standing(NamedTuple):
    moved_at: float
    note: str
    held: bool  # the note came with an image, so the model may not have seen it


class Journal:
    def __init__(self, store: Store) -> None:
        self._store = store

    def standing(self, session_id: str) -> Standing | None:
        with self._store.read() as db:
            row = db.execute("SELECT * FROM conversations WHERE session_id = ?", (session_id,)).fetchone()
        return Standing(row[1], row[2], bool(row[3])) if row else None

    def save(self, session_id: str, standing: Standing) -> None:
        with self._store.write() as db:
            db.execute("REPLACE INTO conversations VALUES (?, ?, ?, ?)", (session_id, *standing))

    def exchange(self, person: str, session_id: str, began: float, ended: float) -> None:
        """Move the conversation's clock, and add the time to the person's activity."""
        with self._store.write() as db:
            db.execute(
                "INSERT INTO conversations VALUES (?, ?, '', 0)"
                " ON CONFLICT (session_id) DO UPDATE SET moved_at = excluded.moved_at",
                (session_id, ended),
            )
            extended = db.execute(
                "UPDATE bursts SET ended = MAX(ended, ?) WHERE session_id = ? AND ended >= ? AND began <= ? "
                "AND person = ?",
                (ended, session_id, began - PAUSE, began, person),
            )
            if not extended.rowcount:
                db.execute(
                    "INSERT INTO bursts VALUES (?, ?, ?, ?)", (person, session_id, began, max(began, ended))
                )

    def of_sessions(self, session_ids: Iterable[str]) -> list[Span]:
        return bursts(span for id_ in session_ids for span in self._spans("session_id", id_))

    def of_person(self, person: str) -> list[Span]:
        return bursts(self._spans("person", person))

    def latest_note(self, person: str) -> str:
        with self._store.read() as db:
            row = db.execute(
                "SELECT note FROM bursts JOIN conversations USING (session_id) WHERE person = ? AND note != "
                "''"
                " ORDER BY ended DESC",
                (person,),
            ).fetchone()
        return str(row[0]) if row else ""

    def _spans(self, column: str, value: str) -> list[Span]:
        with self._store.read() as db:
            return [
                (row[0], row[1])
                for row in db.execute(f"SELECT began, ended FROM bursts WHERE {column} = ?", (value,))
            ]
