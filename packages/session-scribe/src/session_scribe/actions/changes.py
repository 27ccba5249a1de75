"""Showing old → new."""

from collections.abc import Mapping, Sequence
from typing import Any

from hermes_common.text import clip, table

Row = Mapping[str, Any]


def row(session_id: str, old: str | None, new: str | None, reason: str = "") -> Row:
    return {"id": session_id, "old": old, "new": new, "reason": reason}


def listing(rows: Sequence[Row], closing: str, *, in_chat: bool = False) -> str:
    """A chat gets the first 30, as a message has a size limit."""
    shown = rows[:30] if in_chat else rows
    lines = table(
        [(r["id"], clip(r["old"] or "(none)", 40), "→", r["new"] or "(none)", r["reason"]) for r in shown]
    )
    more = f"… and {len(rows) - len(shown)} more; add --json for all." if len(shown) < len(rows) else ""
    return "\n".join(filter(None, (lines, more, closing)))
