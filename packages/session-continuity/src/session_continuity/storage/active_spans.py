"""When each person was active, in the `bursts` table."""

from collections.abc import Iterable
from dataclasses import dataclass

from hermes_common.base.clock import PAUSE, Period, bursts
from hermes_common.base.store import Store
from hermes_common.conversation.caller import is_known_beyond_session


@dataclass(frozen=True)
class _BurstRow:
    person: str
    session_id: str
    began: float
    ended: float


def add(store: Store, *, person: str, session_id: str, began: float, ended: float) -> None:
    """An exchange that follows another with no pause extends its row."""
    sql = """UPDATE bursts SET ended = MAX(ended, :ended)
        WHERE session_id = :session_id AND ended >= :earliest AND began <= :began AND person = :person"""
    values = {
        "person": person,
        "session_id": session_id,
        "began": began,
        "ended": ended,
        "earliest": began - PAUSE,
    }
    with store.write() as db:
        extended = db.execute(sql, values).rowcount
        if not extended:
            store.insert("bursts", _BurstRow(person, session_id, began, max(began, ended)))


def of_sessions(store: Store, session_ids: Iterable[str]) -> list[Period]:
    return bursts(span for session_id in session_ids for span in _spans(store, "session_id = ?", session_id))


def of_person(store: Store, person: str, *, since: float = 0) -> list[Period]:
    return bursts(_spans(store, "person = ? AND ended >= ?", person, since))


def first_began(store: Store, person: str) -> float | None:
    """When our record of them begins."""
    with store.read() as db:
        began: float | None = db.execute(
            "SELECT MIN(began) FROM bursts WHERE person = ?", [person]
        ).fetchone()[0]
    return began


def people(store: Store, limit: int) -> list[str]:
    """Those who are known beyond one session, the last active first."""
    sql = "SELECT person FROM bursts GROUP BY person ORDER BY MAX(ended) DESC"
    with store.read() as db:
        everyone = [row["person"] for row in db.execute(sql)]
    return [person for person in everyone if is_known_beyond_session(person)][:limit]


def _spans(store: Store, where: str, *values: object) -> list[Period]:
    return [
        Period(row.began, row.ended) for row in store.select(_BurstRow, "bursts", where=where, values=values)
    ]
