"""How far the reading and the reminder have got since a session's last compaction."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from hermes_common.base.store import Store


@dataclass(frozen=True, kw_only=True)
class Compaction:
    session_id: str
    mark: str
    reading: Literal["pending", "done", "failed"] = "pending"
    tries: int = 0  # more than one only where Hermes exited in the middle of a reading
    gave_record: bool = False  # the reminder that needs no reading


def read_compaction(store: Store, session_id: str, mark: str) -> Compaction:
    where = "session_id = ? AND mark = ?"
    rows = store.select(Compaction, "compactions", where=where, values=[session_id, mark])
    return rows[0] if rows else Compaction(session_id=session_id, mark=mark)


def update_compaction(
    store: Store, session_id: str, mark: str, change: Callable[[Compaction], Compaction]
) -> None:
    with store.write():
        store.insert("compactions", change(read_compaction(store, session_id, mark)), replace=True)
