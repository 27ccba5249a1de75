"""How many requests the model has been sent, by what they were for."""

from typing import Literal

from hermes_common.base.store import Store

Purpose = Literal["on_request", "after_compaction"]


def count_call(store: Store, purpose: Purpose) -> None:
    sql = "INSERT INTO model_calls VALUES (?, 1) ON CONFLICT (purpose) DO UPDATE SET calls = calls + 1"
    with store.write() as db:
        db.execute(sql, (purpose,))


def calls_made(store: Store, purpose: Purpose) -> int:
    with store.read() as db:
        row = db.execute("SELECT calls FROM model_calls WHERE purpose = ?", (purpose,)).fetchone()
    return int(row["calls"]) if row else 0
