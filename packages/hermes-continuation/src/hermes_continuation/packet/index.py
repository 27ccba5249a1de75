"""The packets that this profile wrote, and who is to receive each."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from hermes_common.caller import Caller
from hermes_common.store import Store

from . import Packet

WAIT_SECONDS = 24 * 3600


class Listed(NamedTuple):
    id: str
    created_at: float
    path: str
    digest: str
    person: str
    chat: str
    project: str
    session_id: str
    carried: str
    state: str  # waiting, assigned to a session that hasn't seen it yet, received, or replaced by a newer one
    received_by: str | None

    def delivery(self, now: float) -> str:
        if self.received_by:
            return "received"
        return "waiting" if self.state == "waiting" and now - self.created_at < WAIT_SECONDS else "stored"

    def belongs_to(self, caller: Caller) -> bool:
        return caller.is_owner or (self.person, self.chat) == (caller.person, caller.chat)


def digest(packet: Packet) -> str:
    from hashlib import sha256

    return sha256(packet["resume_prompt"].encode("utf-8", "replace")).hexdigest()


class Index:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(
        self, packet: Packet, path: Path, caller: Caller, project: str, carried: Mapping[str, Any], now: float
    ) -> None:
        session_id = (packet["session"] or {}).get("id", "")
        with self._store.write() as db:
            db.execute(
                "UPDATE packets SET state = 'replaced' WHERE person = ? AND chat = ? AND state = 'waiting'"
                " AND (chat != '' OR project = ?)",
                (caller.person, caller.chat, project),
            )
            db.execute(
                "INSERT INTO packets VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 'waiting', NULL)",
                (
                    packet["packet_id"],
                    now,
                    str(path),
                    digest(packet),
                    caller.person,
                    caller.chat,
                    project,
                    session_id,
                    json.dumps(carried),
                ),
            )

    def visible(self, caller: Caller) -> list[Listed]:
        if caller.is_owner:
            return self._select("1")
        return self._select("person = ? AND chat = ?", caller.person, caller.chat)

    def by_id(self, packet_id: str) -> Listed | None:
        return next(iter(self._select("id = ?", packet_id)), None)

    def assign(self, caller: Caller, project: str, now: float) -> None:
        """Give a new session the packet that waits in its chat or, in a terminal, its project."""
        waiting = self._select(
            "person = ? AND chat = ? AND created_at > ? AND state = 'waiting' AND (chat != '' OR project = ?)"
            " AND session_id != ?",
            *(caller.person, caller.chat, now - WAIT_SECONDS, project, caller.session_id),
        )
        if waiting:
            with self._store.write() as db:
                sql = (
                    "UPDATE packets SET state = 'assigned', received_by = ? WHERE id = ? AND state = "
                    "'waiting'"
                )
                db.execute(sql, (caller.session_id, waiting[0].id))

    def take(self, session_id: str) -> Listed | None:
        """The packet assigned to this session, once."""
        for listed in self._select("received_by = ? AND state = 'assigned'", session_id):
            with self._store.write() as db:
                sql = "UPDATE packets SET state = 'received' WHERE id = ? AND state = 'assigned'"
                if db.execute(sql, (listed.id,)).rowcount:
                    return listed
        return None

    def disown(self, listed: Listed) -> None:
        with self._store.write() as db:
            db.execute("UPDATE packets SET state = 'replaced', received_by = NULL WHERE id = ?", (listed.id,))

    def inherited(self, session_ids: Sequence[str], named: Sequence[str], caller: Caller) -> dict[str, Any]:
        """From the newest packet that the conversation received, or that it read and may see."""
        found = [listed for id_ in session_ids for listed in self._select("received_by = ?", id_)]
        found += [listed for id_ in named if (listed := self.by_id(id_)) and listed.belongs_to(caller)]
        found = [listed for listed in found if listed.session_id not in session_ids]
        return dict(json.loads(max(found, key=lambda p: p.created_at).carried)) if found else {}

    def last_for(self, session_id: str) -> float:
        return max((listed.created_at for listed in self._select("session_id = ?", session_id)), default=0)

    def _select(self, condition: str, *values: object) -> list[Listed]:
        with self._store.read() as db:
            rows: list[sqlite3.Row] = db.execute(
                f"SELECT * FROM packets WHERE {condition} ORDER BY created_at DESC LIMIT 1000", values
            ).fetchall()
        return [Listed(*row) for row in rows]
