"""What the model has made of each conversation, and what the user corrected."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from hermes_common.base.records import from_json, to_json
from hermes_common.base.store import Store, placeholders

from ..brief.finding import Finding, Reading


@dataclass(frozen=True)
class _ReadingRow:
    key: str
    reading: str


@dataclass(frozen=True)
class _CorrectionRow:
    key: str
    finding: str


def stored_reading(store: Store, keys: Sequence[str]) -> Reading | None:
    """`keys` are those that a conversation has had, the latest last."""
    for key in reversed(keys):
        for row in store.select(_ReadingRow, "readings", where="key = ?", values=[key]):
            return from_json(Reading, json.loads(row.reading))
    return None


def save_reading(store: Store, key: str, reading: Reading) -> None:
    store.insert("readings", _ReadingRow(key, json.dumps(to_json(reading))), replace=True)


def corrections(store: Store, keys: Sequence[str]) -> list[Finding]:
    rows = store.select(
        _CorrectionRow, "corrections", where=f"key IN ({placeholders(keys)})", values=keys, order="rowid"
    )
    return [from_json(Finding, json.loads(row.finding)) for row in rows]


def save_correction(store: Store, key: str, finding: Finding) -> None:
    store.insert("corrections", _CorrectionRow(key, json.dumps(to_json(finding))))
