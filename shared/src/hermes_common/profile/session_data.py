"""What a plugin keeps about each session, and clearing it once Hermes has deleted the session."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Generic

from .profile import Profile
from .settings import S


@dataclass(frozen=True, kw_only=True)
class SessionData(Generic[S]):
    id_columns: Mapping[str, str]  # by table, the column that holds a session's id
    clear_rest: Callable[[Profile[S], Collection[str]], None] | None = None  # what is in no such table

    def session_ids(self, profile: Profile[S]) -> set[str]:
        sql = " UNION ".join(f"SELECT {column} FROM {table}" for table, column in self.id_columns.items())
        with profile.store.read() as db:
            return {row[0] for row in db.execute(sql)}

    def clear(self, profile: Profile[S], session_ids: Collection[str]) -> None:
        if self.clear_rest:
            self.clear_rest(profile, session_ids)
        if not profile.store.path.exists():
            return
        with profile.store.write() as db:
            for table, column in self.id_columns.items():
                db.executemany(f"DELETE FROM {table} WHERE {column} = ?", [[id_] for id_ in session_ids])
