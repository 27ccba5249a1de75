"""What the notices remember between turns and processes."""

from typing import Any, NamedTuple

from hermes_common.caller import Caller
from hermes_common.store import Store


class Tally(NamedTuple):
    """Compaction resets Hermes' own counts. The `extra_` ones are what it had taken off as of `mark`."""

    mark: str = ""
    extra_messages: int = 0
    extra_calls: int = 0
    compactions: int = 0
    reminded: str = ""  # the mark of the last compaction that the rules were restated after
    shown: int = 0  # the highest level that the person has been told
    held_turns: int = 0
    held_done: int = 0


class Tallies:
    def __init__(self, store: Store) -> None:
        self._store = store

    def get(self, session_id: str) -> Tally:
        with self._store.read() as db:
            row = db.execute("SELECT * FROM sessions WHERE session_id = ?", (session_id,)).fetchone()
        return Tally(*row[1:]) if row else Tally()

    def update(self, session_id: str, **changes: Any) -> Tally:
        with self._store.write() as db:
            tally = self.get(session_id)._replace(**changes)
            db.execute("REPLACE INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", (session_id, *tally))
        return tally


class Mutes:
    def __init__(self, store: Store) -> None:
        self._store = store

    def mute(self, caller: Caller, *, always: bool) -> None:
        with self._store.write() as db:
            db.execute("REPLACE INTO mutes VALUES (?)", (_subjects(caller)[always],))

    def unmute(self, caller: Caller) -> None:
        with self._store.write() as db:
            db.execute("DELETE FROM mutes WHERE subject IN (?, ?)", _subjects(caller))

    def is_muted(self, caller: Caller) -> bool:
        with self._store.read() as db:
            return bool(
                db.execute("SELECT 1 FROM mutes WHERE subject IN (?, ?)", _subjects(caller)).fetchone()
            )


def _subjects(caller: Caller) -> tuple[str, str]:
    return f"session {caller.session_id}", f"chat {caller.chat}"
