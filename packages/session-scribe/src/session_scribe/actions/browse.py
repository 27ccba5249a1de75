"""`list`, `missing` and `show`."""

from itertools import islice
from typing import Any

from hermes_common.clock import stamp
from hermes_common.commands.table import Call, Result
from hermes_common.history.lookup import conversations
from hermes_common.text import table

from ..desk import Desk, Entry
from ..settings import Settings
from ..titles.ownership import applied
from .find import find

UNTITLED = (
    "(title IS NULL OR trim(title) = '') AND EXISTS (SELECT 1 FROM messages WHERE session_id = sessions.id)"
)


def titled(call: Call[Settings]) -> Result:
    entries = _entries(call, "trim(title) != ''")
    rows = [
        (e.session.id, stamp(e.session.started_at, call.profile.zone), e.origin, e.title) for e in entries
    ]
    text = (
        table([("Session", "Started", "Origin", "Title"), *rows]) if rows else "No session has a title yet."
    )
    return Result({"sessions": [_facts(e) for e in entries]}, text)


def missing(call: Call[Settings]) -> Result:
    entries = _entries(call, UNTITLED)
    rows = [
        (s.id, stamp(s.started_at, call.profile.zone), s.source, str(s.message_count))
        for s in (entry.session for entry in entries)
    ]
    text = table([("Session", "Started", "Source", "Messages"), *rows])
    text += f"\n\nTitle them with: {call.place.prefix} retitle --scan"
    return Result({"sessions": [_facts(e) for e in entries]}, text if rows else "No session lacks a title.")


def show(call: Call[Settings]) -> Result:
    entry = find(call, Desk(call.profile))
    changes = applied(entry.changes, entry.session.title)
    past = [{"title": c.old, "origin": c.old_origin, "until": c.at} for c in changes if c.old]
    if changes and changes[0].new and changes[0].new != entry.title:
        past.insert(0, {"title": changes[0].new, "origin": changes[0].origin, "until": None})
    rows = [
        ("Session", entry.session.id),
        ("Title", entry.title or "(none)"),
        ("Origin", entry.origin),
        ("Started", f"{stamp(entry.session.started_at, call.profile.zone)} ({entry.session.source})"),
        *(("Earlier", f"{p['title']} ({p['origin']})") for p in past),
    ]
    return Result(_facts(entry) | {"past_titles": past}, table(rows))


def _entries(call: Call[Settings], condition: str) -> list[Entry]:
    desk = Desk(call.profile)
    with call.profile.history() as history:
        sessions = islice(conversations(history, call.caller, condition), call.args.count)
        return [desk.entry(history, session) for session in sessions]


def _facts(entry: Entry) -> dict[str, Any]:
    session = entry.session
    return {
        "id": session.id,
        "title": session.title,
        "origin": entry.origin,
        "source": session.source,
        "started_at": session.started_at,
        "message_count": session.message_count,
    }
