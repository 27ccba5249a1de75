"""The packets that this profile wrote, and who is to receive each."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from hermes_common.base.records import to_json
from hermes_common.base.store import Store, placeholders
from hermes_common.conversation.caller import Caller

if TYPE_CHECKING:
    from ..packet.model import Carried, Packet

WAIT_SECONDS = 24 * 3600
RESUMED_FOLDER = "resumed-work"  # within the plugin's data. Its packets wait nowhere
NOT_RESUMED = f"NOT instr(path, '{RESUMED_FOLDER}')"
_MOST_ROWS = 1000
# A packet waits in its chat or, in a terminal, in its project.
_THERE = f"person = ? AND chat = ? AND (chat != '' OR project = ?) AND {NOT_RESUMED}"
_WAITING_THERE = f"state = 'waiting' AND {_THERE}"
_WAITING_FROM = "state = 'waiting' AND person = ? AND chat = ? AND session_id = ?"
_SENT = "id IN (SELECT packet_id FROM deliveries WHERE progress != 'due')"
_UNSENT = f"state IN ('waiting', 'assigned') AND NOT {_SENT}"

DeliveryState = Literal["waiting", "received", "stored"]
# The same in more detail. expired, auto_resume_off, edited and file_only all open only by `resume`.
PacketState = Literal[
    "waiting",
    "assigned",
    "received",
    "replaced",
    "withdrawn",
    "expired",
    "auto_resume_off",
    "edited",
    "file_only",
]


@dataclass(frozen=True, kw_only=True)
class IndexedPacket:
    id: str
    created_at: float
    path: str
    digest: str  # of its prompt; while its file is being rewritten, of the old and the new
    person: str
    chat: str
    project: str
    session_id: str
    carried: str  # a `Carried`, as JSON
    # assigned: to a session that hasn't seen it yet. replaced: by a newer one. withdrawn: by the owner.
    state: Literal["waiting", "assigned", "received", "replaced", "withdrawn"] = "waiting"
    received_by: str | None = None  # the first session to take it; `deliveries` has them all
    made_in: str = ""  # the session in which `create` was typed, or else the one that it read
    successor: str | None = None  # the session that followed that one, once it has taken the packet

    def delivery(self, now: float) -> DeliveryState:
        if self.received_by:
            return "received"
        return "waiting" if self.state == "waiting" and now - self.created_at < WAIT_SECONDS else "stored"

    @property
    def is_undelivered(self) -> bool:
        return self.state in ("waiting", "assigned")

    def vouches_for(self, packet: "Packet") -> bool:
        return digest(packet) in self.digest.split()

    def belongs_to(self, caller: Caller) -> bool:
        return caller.is_owner or (self.person == caller.person and self.chat == caller.chat)


def digest(packet: "Packet") -> str:
    return sha256(packet.resume_prompt.encode("utf-8", "replace")).hexdigest()


class PacketIndex:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(
        self, packet: "Packet", carried: "Carried", *, path: Path, caller: Caller, project: str, now: float
    ) -> None:
        """It replaces any that waits in the same place, or came from the same session."""
        row = IndexedPacket(
            id=packet.packet_id,
            created_at=now,
            path=str(path),
            digest=digest(packet),
            person=caller.person,
            chat=caller.chat,
            project=project,
            session_id=packet.session_id,
            carried=json.dumps(to_json(carried)),
            made_in=caller.session_id or packet.session_id,
        )
        with self._store.write() as db:
            sql = f"UPDATE packets SET state = 'replaced' WHERE {_WAITING_THERE}"
            db.execute(sql, (caller.person, caller.chat, project))
            if packet.session_id:
                sql = f"UPDATE packets SET state = 'replaced' WHERE {_WAITING_FROM}"
                db.execute(sql, (caller.person, caller.chat, packet.session_id))
            self._store.insert("packets", row)

    def revise(self, row: IndexedPacket, digests: Sequence[str], carried: "Carried") -> None:
        with self._store.write() as db:
            values = (" ".join(digests), json.dumps(to_json(carried)), row.id)
            db.execute("UPDATE packets SET digest = ?, carried = ? WHERE id = ?", values)

    def unsent(self, session_ids: Sequence[str]) -> list[IndexedPacket]:
        """Those made from these sessions that still wait, and that no turn has carried."""
        return self._select(f"{_UNSENT} AND session_id IN ({placeholders(session_ids)})", *session_ids)

    def unsent_by_id(self, packet_id: str) -> IndexedPacket | None:
        return next(iter(self._select(f"{_UNSENT} AND id = ?", packet_id)), None)

    def was_sent(self, packet_id: str) -> bool:
        """A turn has carried it, whether or not that has had its reply."""
        return bool(self._select(f"{_SENT} AND id = ?", packet_id))

    def waiting(self, caller: Caller, project: str, now: float) -> IndexedPacket | None:
        """The one that a new session of the caller's would get here."""
        where = f"{_WAITING_THERE} AND created_at > ? AND (session_id = '' OR session_id != ?)"
        found = self._select(
            where, caller.person, caller.chat, project, now - WAIT_SECONDS, caller.session_id
        )
        return found[0] if found else None

    def visible(self, caller: Caller) -> list[IndexedPacket]:
        if caller.is_owner:
            return self._select("1")
        return self._select("person = ? AND chat = ?", caller.person, caller.chat)

    def made_in_chats(self) -> set[Path]:
        return self._paths("chat != ''")

    def withdrawn(self) -> set[Path]:
        return self._paths("state = 'withdrawn'")

    def _paths(self, where: str) -> set[Path]:
        with self._store.read() as db:
            rows = db.execute(f"SELECT path FROM packets WHERE {where}").fetchall()
        return {Path(row["path"]).resolve() for row in rows}

    def by_id(self, packet_id: str) -> IndexedPacket | None:
        return next(iter(self._select("id = ?", packet_id)), None)

    def owed_to_successor(
        self, caller: Caller, project: str, now: float, left_sessions: Collection[str]
    ) -> IndexedPacket | None:
        """The newest one here, if it was made in a session that was just left and another took it first."""
        where = f"{_THERE} AND created_at > ?"
        found = self._select(where, caller.person, caller.chat, project, now - WAIT_SECONDS)
        if not found:
            return None
        newest = found[0]
        is_owed = newest.made_in in left_sessions and newest.successor is None
        is_own = caller.session_id in (newest.made_in, newest.session_id)
        is_void = newest.state in ("replaced", "withdrawn")
        return newest if is_owed and not is_own and not is_void else None

    def assign(self, row: IndexedPacket, session_id: str, *, is_successor: bool) -> None:
        with self._store.write() as db:
            sql = "UPDATE packets SET state = 'assigned', received_by = ? WHERE id = ? AND state = 'waiting'"
            db.execute(sql, (session_id, row.id))
            if is_successor:
                db.execute("UPDATE packets SET successor = ? WHERE id = ?", (session_id, row.id))

    def mark_received(self, packet_id: str, session_id: str) -> None:
        """One that was withdrawn stays so, though it was asked for by name."""
        sql = """UPDATE packets SET state = 'received', received_by = ?
            WHERE id = ? AND state NOT IN ('received', 'withdrawn')"""
        with self._store.write() as db:
            db.execute(sql, (session_id, packet_id))

    def release(self, packet_id: str, session_id: str) -> None:
        """It never reached that session, so it waits again, unless a newer one has been made there."""
        with self._store.write() as db:
            row = self.by_id(packet_id)
            if row is None:
                return
            if row.successor == session_id:
                db.execute("UPDATE packets SET successor = NULL WHERE id = ?", (row.id,))
            if row.received_by == session_id:
                where = f"{_THERE} AND created_at > ?"
                newer = self._select(where, row.person, row.chat, row.project, row.created_at)
                sql = "UPDATE packets SET state = ?, received_by = NULL WHERE id = ?"
                db.execute(sql, ("replaced" if newer else "waiting", row.id))

    def withdraw(self, packet_id: str) -> bool:
        """False if it no longer waits, or has been sent. A session that was about to get it doesn't."""
        sql = f"UPDATE packets SET state = 'withdrawn', received_by = NULL WHERE id = ? AND {_UNSENT}"
        with self._store.write() as db:
            if not db.execute(sql, (packet_id,)).rowcount:
                return False
            db.execute("DELETE FROM deliveries WHERE packet_id = ?", (packet_id,))
        return True

    def disown(self, row: IndexedPacket) -> None:
        sql = """UPDATE packets SET state = 'replaced', received_by = NULL
            WHERE state != 'withdrawn' AND id = ?"""
        with self._store.write() as db:
            db.execute(sql, (row.id,))

    def inherited(
        self, session_ids: Sequence[str], named: Sequence[str], caller: Caller
    ) -> IndexedPacket | None:
        """The newest packet that the conversation received, or that it read and may see."""
        sent = f"SELECT packet_id FROM deliveries WHERE session_id IN ({placeholders(session_ids)})"
        received = self._select(f"id IN ({sent} AND progress != 'due')", *session_ids)
        read = [row for row in map(self.by_id, named) if row and row.belongs_to(caller)]
        from_others = [row for row in (*received, *read) if row.session_id not in session_ids]
        return max(from_others, key=lambda row: row.created_at, default=None)

    def last_made_at(self, session_id: str) -> float:
        return max((row.created_at for row in self._select("session_id = ?", session_id)), default=0)

    def _select(self, where: str, *values: object) -> list[IndexedPacket]:
        return self._store.select(
            IndexedPacket, "packets", where=where, values=values, order="created_at DESC", limit=_MOST_ROWS
        )
