"""The titles that Hermes makes up and then marks as the user's: a branch's, an import's and a handoff's."""

import re
from collections.abc import Callable, Iterable

from ...base.text import one_line
from ...conversation.messages import Session
from .history import History

_NUMBERED = re.compile(r"(?P<base>.*) #(?P<number>[1-9][0-9]*)")
_FIRST_NUMBER = 2
_IMPORT_OPENINGS = {"claude-code": "Imported from Claude Code: ", "codex-cli": "Imported from Codex CLI: "}
_IMPORT_CHARS = 60
_HANDOFF_ID_CHARS = 8


def branched_from(history: History, session: Session) -> Session | None:
    """The session whose messages this one began with a copy of."""
    is_api = session.source == "api_server"  # before 0.22, only its parent says that it is a fork
    if not session.parent_id or not (session.branched or is_api):
        return None
    parent = history.session(session.parent_id)
    if parent is None or parent.end_reason == "compression":
        return None
    return parent if session.branched or parent.end_reason == "branched" else None


def has_made_title(
    history: History,
    session: Session,
    *,
    past_titles: Callable[[str], Iterable[str]],
    was_used: Callable[[str], bool],
) -> bool:
    """Whether its title is exactly what Hermes writes.

    `past_titles` gives those of a session's id, and `was_used` says whether any session had a title.
    """
    title = session.title or ""
    if title == f"handoff-{session.id[:_HANDOFF_ID_CHARS]}":
        return True
    opening = _IMPORT_OPENINGS.get(session.source)
    if opening and title.startswith(opening):
        written = [_import_title(opening, said) for said in history.first_said(session, 1)]
        if title in written:
            return True
    parent = branched_from(history, session)
    if parent is None:
        return False
    unnamed = "fork" if session.source == "api_server" else "branch"  # when the parent had no title
    numbered = _NUMBERED.fullmatch(title)
    if not numbered:
        return title == unnamed
    base = numbered["base"]
    if base not in map(_base, [unnamed, parent.title or "", *past_titles(parent.id)]):
        return False
    number = int(numbered["number"])
    before = f"{base} #{number - 1}"
    return number == _FIRST_NUMBER or bool(history.titled(before)) or was_used(before)


def _base(title: str) -> str:
    numbered = _NUMBERED.fullmatch(title)
    return numbered["base"] if numbered else title


def _import_title(opening: str, first_message: str) -> str:
    line = first_message.strip().partition("\n")[0].strip()
    if len(line) > _IMPORT_CHARS:
        line = line[: _IMPORT_CHARS - 1] + "…"
    return one_line(opening + line)
