"""What live titling remembers between turns."""

from collections.abc import Callable

from hermes_common.store import Store

from .titles.schedule import Progress


class LiveState:
    def __init__(self, store: Store) -> None:
        self._store = store

    def advance(self, session_id: str, step: Callable[[Progress], Progress]) -> Progress:
        with self._store.write() as db:
            row = db.execute("SELECT * FROM progress WHERE session_id = ?", (session_id,)).fetchone()
            progress = step(Progress(*row[1:]) if row else Progress())
            db.execute("REPLACE INTO progress VALUES (?, ?, ?, ?, ?)", (session_id, *progress))
        return progress

    def is_on(self, chat: str) -> bool:
        """A chat's own switch wins over the profile's, whose key is ""."""
        with self._store.read() as db:
            sql = "SELECT enabled FROM switches WHERE chat IN (?, '') ORDER BY chat DESC"
            row = db.execute(sql, (chat,)).fetchone()
        return row is None or bool(row[0])

    def switch(self, chat: str, *, on: bool) -> None:
        with self._store.write() as db:
            db.execute("REPLACE INTO switches VALUES (?, ?)", (chat, on))

    def refusals(self) -> dict[str, str]:
        """Models that refused the user's key, with the reason. They aren't asked again."""
        with self._store.read() as db:
            return {row[0]: row[1] for row in db.execute("SELECT model, reason FROM refusals")}

    def refused(self, model: str, reason: str) -> None:
        with self._store.write() as db:
            db.execute("REPLACE INTO refusals VALUES (?, ?)", (model, reason))

    def forget_refusals(self) -> None:
        with self._store.write() as db:
            db.execute("DELETE FROM refusals")
