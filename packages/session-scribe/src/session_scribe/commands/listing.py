"""Showing old → new."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from hermes_common.base.text import clip, join_lines, table
from hermes_common.commands.command import Place

if TYPE_CHECKING:
    from ..api.renaming import Retitling

CHAT_ROWS = 30  # a message has a size limit
NO_TITLE = "(none)"

_OLD_TITLE_CHARS = 40


def listing(changes: "Sequence[Retitling]", place: Place, closing: str = "") -> str:
    shown = changes[:CHAT_ROWS] if place.in_chat else changes
    rows = [
        (
            change.id,
            clip(change.old or NO_TITLE, _OLD_TITLE_CHARS),
            "→",
            change.new or NO_TITLE,
            change.reason,
        )
        for change in shown
    ]
    hidden = len(changes) - len(shown)
    more = f"… and {hidden} more; add --json for all." if hidden else ""
    return join_lines(table(rows), more, closing)
