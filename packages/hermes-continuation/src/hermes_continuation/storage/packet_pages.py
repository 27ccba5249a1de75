"""The index of packets as its owner browses it: by page, by place, and along a chain."""

import json
from collections.abc import Sequence

from hermes_common.base.store import Store, placeholders

from .packet_index import NOT_RESUMED, IndexedPacket

_PLACE = "chat, CASE chat WHEN '' THEN project END"
_NEWEST_FIRST = "rowid DESC"  # the order in which they were written, with no sorting
_MOST_PROJECTS = 200
_MOST_FOLLOWERS = 50


def newest(store: Store, beside: IndexedPacket | None, *, skip: int, count: int) -> list[IndexedPacket]:
    """All, or those of the same chat or project as `beside`."""
    where = NOT_RESUMED
    values: list[object] = []
    if beside:
        where += " AND chat = ? AND (chat != '' OR project = ?)"
        values = [beside.chat, beside.project]
    page = f"rowid IN (SELECT rowid FROM packets WHERE {where} ORDER BY {_NEWEST_FIRST} LIMIT ? OFFSET ?)"
    return _select(store, page, [*values, count, skip])


def one_of_each_place(store: Store, *, skip: int, count: int) -> list[IndexedPacket]:
    """The first packet of each chat and project, the place with the newest packet first."""
    sql = f"""SELECT MIN(rowid) FROM packets WHERE {NOT_RESUMED}
        GROUP BY {_PLACE} ORDER BY MAX(rowid) DESC LIMIT ? OFFSET ?"""
    with store.read() as db:
        numbers = [row[0] for row in db.execute(sql, (count, skip))]
    return [row for number in numbers for row in _select(store, "rowid = ?", [number])]


def projects(store: Store) -> list[str]:
    sql = "SELECT project FROM packets WHERE chat = '' GROUP BY project ORDER BY MAX(rowid) DESC LIMIT ?"
    with store.read() as db:
        return [row[0] for row in db.execute(sql, (_MOST_PROJECTS,))]


def indexed_paths(store: Store) -> set[str]:
    with store.read() as db:
        return {row[0] for row in db.execute("SELECT path FROM packets")}


def predecessor_of(store: Store, row: IndexedPacket) -> IndexedPacket | None:
    """The packet that `row` continues: the last that any of its sessions had received."""
    session_ids = json.loads(row.carried).get("session_ids", [])
    among = placeholders(session_ids)
    sent = f"SELECT packet_id FROM deliveries WHERE session_id IN ({among}) AND progress != 'due'"
    received = f"SELECT id FROM packets WHERE received_by IN ({among}) AND state = 'received'"
    where = f"id IN ({sent} UNION {received}) AND created_at < ? AND session_id != ?"
    found = _select(store, where, [*session_ids, *session_ids, row.created_at, row.session_id])
    return max(found, key=lambda earlier: earlier.created_at, default=None)


def follower_of(store: Store, row: IndexedPacket) -> IndexedPacket | None:
    """The newest packet that continues `row`."""
    with store.read() as db:
        sent = db.execute("SELECT session_id FROM deliveries WHERE packet_id = ?", (row.id,)).fetchall()
    receivers = {row.received_by, *(delivery[0] for delivery in sent)}
    followers = []
    for receiver in filter(None, receivers):
        where = "created_at > ? AND instr(carried, ?)"
        later = _select(store, where, [row.created_at, json.dumps(receiver)], limit=_MOST_FOLLOWERS)
        followers += [other for other in later if predecessor_of(store, other) == row]
    return max(followers, key=lambda follower: follower.created_at, default=None)


def _select(store: Store, where: str, values: Sequence[object], limit: int = -1) -> list[IndexedPacket]:
    return store.select(
        IndexedPacket, "packets", where=where, values=values, order=_NEWEST_FIRST, limit=limit
    )
