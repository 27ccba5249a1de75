"""Showing old → new."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from hermes_common.base.text import clip, join_lines, one_line, table
from hermes_common.commands.command import Place

if TYPE_CHECKING:
    from ..api.renaming import Retitling

CHAT_ROWS = 30  # a message has a size limit
NO_TITLE = "(none)"

_OLD_TITLE_CHARS = 40


def masked(changes: "Sequence[Retitling]") -> "list[Retitling]":
    return [change.masked() for change in changes]


def listing(changes: "Sequence[Retitling]", place: Place, closing: str = "") -> str:
    if not place.in_chat:
        return join_lines(table([_row(change) for change in masked(changes)]), closing)
    blocks = [_block(change) for change in masked(changes[:CHAT_ROWS])]
    hidden = len(changes) - len(blocks)
    more = f"… and {hidden} more; add --json for all." if hidden else ""
    return "\n\n".join(filter(None, [*blocks, more, closing]))


def _row(change: "Retitling") -> tuple[str, ...]:
    return change.id, _old_title(change), "→", change.new or NO_TITLE, change.reason


def _block(change: "Retitling") -> str:
    """A row would be too wide for a phone."""
    heading = f"{change.id}: {change.reason}" if change.reason else change.id
    new_title = one_line(change.new or NO_TITLE)
    return join_lines(one_line(heading), f"  {_old_title(change)}", f"  → {new_title}")


def _old_title(change: "Retitling") -> str:
    return clip(one_line(change.old or NO_TITLE), _OLD_TITLE_CHARS)
