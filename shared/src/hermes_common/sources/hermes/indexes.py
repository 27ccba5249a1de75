"""Asking Hermes' full-text indexes which messages may hold some words.

Their columns differ by version, and they also hold tool calls and Hermes' notes. So they only name
candidates, whose text the caller then reads.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from ...conversation.query import UNSPACED_LETTERS, Term
from .database import ALL, Database, Where

WORD_INDEX = "messages_fts"
TRIGRAM_INDEX = "messages_fts_trigram"

_TRIGRAM = 3  # characters
_FIRST_BATCH = 2000  # rows
_BATCH_GROWTH = 4
_PAST_ALL_IDS = 2**63 - 1
_SAID = Where("m.role IN ('user', 'assistant') AND m.content != ''")
_NOT_ASCII = Where("length(m.content) != length(CAST(m.content AS BLOB))")
_HAS_UNSPACED = _NOT_ASCII & Where("m.content GLOB ?", [f"*[{UNSPACED_LETTERS}]*"])


class Indexes:
    def __init__(self, db: Database, session_ids: Sequence[str] | None) -> None:
        """With `session_ids`, no other session's rows are read, however many of them match."""
        self._db = db
        self._session_ids = session_ids

    @cached_property
    def present(self) -> set[str]:
        sql = "SELECT name FROM sqlite_master WHERE name IN (?, ?)"
        return {name for (name,) in self._db.query(sql, WORD_INDEX, TRIGRAM_INDEX)}

    @property
    def are_behind(self) -> bool:
        """From 0.20, Hermes notes that it is rebuilding them, or has stopped filling them."""
        return any(self._db.meta(key) is not None for key in ("fts_rebuild_high_water", "fts_stale"))

    def candidates(self, terms: Sequence[Term]) -> Iterator[tuple[str, list[int]]]:
        """A session's id with ids of its messages, newest first. A session may come more than once."""
        words = [term for term in terms if not term.is_unspaced and any(map(str.isalnum, term.text))]
        others = [term for term in terms if term not in words]
        long_enough = [term for term in terms if len(term.text) >= _TRIGRAM and TRIGRAM_INDEX in self.present]
        if words:
            prefixes = " ".join(_phrase(term) + "*" for term in words)
            yield from self._batches(WORD_INDEX, prefixes, _holding(others))
        # The word index takes a run of Chinese or Japanese for one word, with any Latin letters in it.
        mixed = _HAS_UNSPACED if words else ALL
        if long_enough:
            short = [term for term in terms if term not in long_enough]
            phrases = " ".join(map(_phrase, long_enough))
            yield from self._batches(TRIGRAM_INDEX, phrases, mixed & _holding(short))
        elif others:
            yield from self._batches("messages", "", _holding(terms) & mixed)

    def _batches(self, table: str, match: str, where: Where) -> Iterator[tuple[str, list[int]]]:
        """A batch at a time, so that a common word is read no further than is needed."""
        where = _SAID & where
        if match:
            where &= Where(f"{table} MATCH ?", [match])
        row_id = f"{table}.rowid" if match else "m.id"
        source = f"{table} CROSS JOIN messages AS m ON m.id = {row_id}" if match else "messages AS m"
        if self._session_ids is not None:
            # The `+` keeps SQLite from running the full-text query once for each id.
            among = "SELECT id FROM messages WHERE session_id IN (SELECT value FROM json_each(?))"
            where &= Where(f"{'+' if match else ''}{row_id} IN ({among})", [json.dumps(self._session_ids)])
        sql = f"""SELECT m.id, m.session_id FROM {source} WHERE {where.sql} AND {row_id} < ?
            ORDER BY {row_id} DESC LIMIT ?"""
        before = _PAST_ALL_IDS
        size = _FIRST_BATCH
        while True:
            rows = list(self._db.query(sql, *where.values, before, size))
            by_session = defaultdict(list)
            for message_id, session_id in rows:
                by_session[session_id].append(message_id)
                before = message_id
            yield from by_session.items()
            if len(rows) < size:
                return
            size *= _BATCH_GROWTH


def _phrase(term: Term) -> str:
    """Within double quotes, FTS5 reads no syntax."""
    return '"' + term.text.replace('"', '""') + '"'


def _holding(terms: Sequence[Term]) -> Where:
    """For what no index can match: punctuation, and Chinese or Japanese words shorter than a trigram."""
    where = ALL
    for term in terms:
        if term.text.lower() == term.text.upper():
            where &= Where("instr(m.content, ?)", [term.text])
        else:
            where &= Where("instr(lower(m.content), lower(?))", [term.text])
    return where
