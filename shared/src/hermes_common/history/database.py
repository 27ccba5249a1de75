"""Read-only queries on Hermes' `state.db`.

The file is only ever reached through SQLite. Opening it any other way inside Hermes would cancel
Hermes' locks on it.
"""

import sqlite3
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self

from ..errors import UserError, database_error
from .compaction import without_copies
from .model import Conversation, Message, Session
from .rows import messages_from, session_from

MAX_MESSAGES = 200_000
REPAIR = "Run `hermes sessions repair`, or upgrade this plugin."

# Columns arrive without a schema version, so each is read only where it exists.
SESSION_COLUMNS = (
    *("id", "source", "user_id", "chat_id", "chat_type", "thread_id", "parent_session_id", "started_at"),
    *("end_reason", "message_count", "tool_call_count", "cwd", "model", "model_config", "title"),
    *("title_source", "hidden"),
)
MESSAGE_COLUMNS = (
    *("role", "content", "timestamp", "tool_calls", "tool_call_id", "finish_reason", "active"),
    *("compacted", "observed", "display_kind"),
)
_FIRST_PAGE, _PAGE = 25, 200
_RECENT_ROWS = 2000
_FEW = 5


class History:
    """Use it in a short `with`. A missing database is an empty history."""

    def __init__(self, path: Path, patience: float) -> None:
        self.path = path
        self._patience = patience
        self._db: sqlite3.Connection | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._db:
            self._db.close()
            self._db = None

    def query(self, sql: str, *parameters: object) -> Iterator[Any]:
        try:
            if self._db is None:
                if not self.path.exists():
                    return
                uri = self.path.absolute().as_uri() + "?mode=ro"
                self._db = sqlite3.connect(uri, uri=True, timeout=self._patience)
                self._db.text_factory = partial(str, encoding="utf-8", errors="replace")
            cursor = self._db.execute(sql, parameters)
            while rows := cursor.fetchmany(50):
                yield from rows
        except sqlite3.Error as error:
            raise database_error(self.path, error, repair=REPAIR) from error

    def value(self, sql: str, *parameters: object) -> Any:
        return next(self.query(sql, *parameters), (None,))[0]

    @cached_property
    def session_columns(self) -> list[str]:
        return self._present("sessions", SESSION_COLUMNS, needed={"id", "source", "started_at", "title"})

    @cached_property
    def message_columns(self) -> list[str]:
        return self._present("messages", MESSAGE_COLUMNS, needed={"role", "content", "timestamp"})

    def _present(self, table: str, wanted: Sequence[str], needed: set[str]) -> list[str]:
        found = {row[1] for row in self.query(f"PRAGMA table_info({table})")}
        if found and (missing := ", ".join(sorted(needed - found))):
            raise UserError(f"{self.path} is in an unknown format: {table} lacks {missing}. {REPAIR}")
        return [column for column in wanted if column in found]

    def select(self, condition: str, *parameters: object, limit: int = -1) -> list[Session]:
        """Sessions that meet an SQL condition, the latest started first."""
        if not (columns := self.session_columns):
            return []
        sql = f"SELECT {', '.join(columns)} FROM sessions WHERE {condition} ORDER BY started_at DESC, id DESC"
        rows = self.query(f"{sql} LIMIT ?", *parameters, limit)
        return [session_from(dict(zip(columns, row, strict=True))) for row in rows]

    def session(self, session_id: str) -> Session | None:
        return next(iter(self.select("id = ?", session_id)), None)

    def sessions(self, condition: str = "1", *parameters: object) -> Iterator[Session]:
        """As `select`, a page at a time, so that no read lock is held while the caller works."""
        size = _FIRST_PAGE
        page = self.select(condition, *parameters, limit=size)
        while page:
            yield from page
            older = f"({condition}) AND started_at <= ? AND (started_at < ? OR id < ?)"
            place = (page[-1].started_at, page[-1].started_at, page[-1].id)
            page = self.select(older, *parameters, *place, limit=_PAGE) if len(page) == size else []
            size = _PAGE

    def starting_with(self, prefix: str) -> list[Session]:
        return self.select("id >= ? AND id < ?", prefix, prefix + "\U0010ffff", limit=_PAGE)

    def recent(self, condition: str = "1", *parameters: object, limit: int = 50) -> Iterator[Session]:
        """Sessions with messages, the last active first. Most callers want one of the first few."""
        first = self._recent(condition, parameters, _FEW)[:_FEW]
        yield from first
        yield from (s for s in self._recent(condition, parameters, limit) if s not in first)

    def _recent(self, condition: str, parameters: Sequence[object], limit: int) -> list[Session]:
        """The latest started, and any that were lately resumed."""
        if not self.message_columns:
            return []
        newest = "SELECT session_id FROM messages ORDER BY id DESC LIMIT ?"
        ids = [row[0] for row in self.query(f"SELECT DISTINCT * FROM ({newest}) LIMIT 500", _RECENT_ROWS)]
        resumed = self.select(f"id IN ({', '.join('?' * len(ids))}) AND ({condition})", *ids, *parameters)
        found = {s.id: s for s in (*self.select(condition, *parameters, limit=limit), *resumed)}
        times = {session_id: self.last_message_at(session_id) for session_id in found}
        return sorted((s for s in found.values() if times[s.id]), key=lambda s: -times[s.id])

    def last_message_at(self, session_id: str) -> float:
        return float(self.value("SELECT MAX(timestamp) FROM messages WHERE session_id = ?", session_id) or 0)

    def continued_from(self, session: Session) -> Session | None:
        """The session that older Hermes versions ended in order to compact it into this one."""
        if not session.parent_id or session.branched or session.delegated:
            return None
        parent = self.session(session.parent_id)
        return parent if parent and parent.end_reason == "compression" else None

    def lineage(self, session: Session) -> list[Session]:
        """The session and those that it continues, oldest first."""
        chain = [session]
        while (parent := self.continued_from(chain[0])) and parent not in chain:
            chain.insert(0, parent)
        return chain

    def compaction_mark(self, session: Session) -> str:
        """A value that changes with each compaction, from one index look-up. "" before the first."""
        mark = None
        if "compacted" in self.message_columns:
            mark = self.value(
                "SELECT id FROM messages WHERE session_id = ? AND active = 0 AND compacted = 1"
                " ORDER BY timestamp DESC LIMIT 1",
                session.id,
            )
        return str(mark or (session.parent_id if self.continued_from(session) else ""))

    def conversation(self, session: Session, *, tools: bool = True) -> Conversation:
        chain = self.lineage(session)
        size = sum(self.value("SELECT COUNT(*) FROM messages WHERE session_id = ?", s.id) or 0 for s in chain)
        if size > MAX_MESSAGES:
            raise UserError(f"The session is over the limit of {MAX_MESSAGES:,} messages. Start a new one.")
        condition = "1" if tools else "role != 'tool'"
        rows = [message for part in chain for message in self.messages(part.id, condition)]
        messages, compactions = without_copies(rows)
        return Conversation(
            session, messages, max(compactions, len(chain) - 1), tuple(s.id for s in chain[:-1])
        )

    def last_messages(self, session_id: str, rows: int, condition: str = "1") -> Iterator[Message]:
        """Those among a session's last rows that meet an SQL condition."""
        last = "SELECT id FROM messages WHERE session_id = ? ORDER BY timestamp DESC LIMIT ?"
        return self.messages(session_id, f"id IN ({last}) AND ({condition})", session_id, rows)

    def messages(self, session_id: str, condition: str, *parameters: object) -> Iterator[Message]:
        """A session's rows as stored, compaction's copies included."""
        if columns := self.message_columns:
            # Sorting the ids alone keeps SQLite from copying every body into a temporary table.
            chosen = f"SELECT id FROM messages WHERE session_id = ? AND ({condition})"
            sql = f"SELECT {', '.join(columns)} FROM messages WHERE id IN ({chosen}) ORDER BY id"
            for row in self.query(sql, session_id, *parameters):
                yield from messages_from(dict(zip(columns, row, strict=True)))
