"""Finding sessions for someone who may see only their own."""

from collections.abc import Iterator, Sequence

from ..caller import Caller
from ..errors import UserError
from .database import History
from .model import Session


def scope(caller: Caller) -> tuple[str, *tuple[str, ...]]:
    """An SQL condition and its values that narrow the search. `Caller.may_see` has the last word."""
    if caller.is_owner:
        return ("1",)
    return ("(source = ? AND user_id = ?) OR id = ?", caller.platform, caller.user_id, caller.session_id)


def conversations(history: History, caller: Caller, condition: str = "1") -> Iterator[Session]:
    """What a person would call their conversations: no cron runs, subagents or compacted-away parts."""
    visible, *values = scope(caller)
    for session in history.sessions(f"({visible}) AND ({condition})", *values):
        if session.by_person and caller.may_see(session) and session.end_reason != "compression":
            yield session


def by_id(history: History, caller: Caller, text: str) -> Session | None:
    """The session with this id, or the only one whose id starts with it."""
    found = [s for s in history.starting_with(text) if caller.may_see(s)] if text else []
    return only([s for s in found if s.id == text] or found, text)


def only(found: Sequence[Session], text: str) -> Session | None:
    if len(found) > 1:
        examples = ", ".join(session.id for session in found[:3])
        raise UserError(f"{text!r} matches several sessions, such as {examples}. Give the full id.")
    return found[0] if found else None


def caller_of(history: History, session_id: str) -> Caller | None:
    """Whom the agent of that session works for. A subagent works for the session that started it."""
    session, seen = history.session(session_id), set()
    while session and (session.delegated or session.source == "subagent") and session.id not in seen:
        seen.add(session.id)
        session = history.session(session.parent_id) or session
    return Caller.of(session) if session else None
