"""What Hermes' history says about a person, for the time before our own record begins."""

from collections.abc import Iterator
from itertools import islice

from hermes_common.caller import Caller
from hermes_common.history.database import History
from hermes_common.history.model import LOCAL_SOURCES, Conversation, Session

_SESSIONS_READ = 20
_TAIL_ROWS = 300


def last_spoke(history: History, caller: Caller) -> tuple[float, float]:
    """When the person's last exchange began and ended, anywhere in the profile. Zeros if never."""
    best = (0.0, 0.0)
    for session in islice(_recent(history, caller), _SESSIONS_READ):
        if history.last_message_at(session.id) <= best[1]:
            break
        best = max(best, last_exchange(history, session), key=lambda span: span[1])
    return best


def last_exchange(history: History, session: Session) -> tuple[float, float]:
    """Compaction restamps rows, so a compacted session is read whole to find the originals."""
    spans: list[tuple[float, float]] = []
    if not history.compaction_mark(session):
        tail = list(history.last_messages(session.id, _TAIL_ROWS))
        spans = list(Conversation(session, tail).exchanges())
    spans = spans or list(history.conversation(session, tools=False).exchanges())
    parent = history.session(session.parent_id) if session.branched else None
    if parent and spans and spans[-1][0] - session.started_at < 2:  # nothing but the branch's copies
        return last_exchange(history, parent) if parent.started_at < session.started_at else spans[-1]
    return spans[-1] if spans else (0.0, 0.0)


def previous_session(history: History, caller: Caller) -> Session | None:
    """The one before this in the same chat or thread, or in the terminal."""

    def same_chat(session: Session) -> bool:
        return caller.is_owner or (caller.may_see(session) and Caller.of(session).chat == caller.chat)

    return next((s for s in _recent(history, caller) if s.id != caller.session_id and same_chat(s)), None)


def message_times(history: History, caller: Caller, before: float) -> Iterator[float]:
    """When the person wrote, up to `before`."""
    condition, *values = _theirs(caller)
    for session in history.sessions(f"{condition} AND started_at < ?", *values, before):
        if session.by_person:
            rows = history.messages(session.id, "role = 'user' AND timestamp < ?", before)
            yield from (message.at for message in rows if message.kind == "person" and message.at)


def _recent(history: History, caller: Caller) -> Iterator[Session]:
    return (session for session in history.recent(*_theirs(caller)) if session.by_person)


def _theirs(caller: Caller) -> tuple[str, *tuple[str, ...]]:
    if caller.is_owner:
        # The `+` keeps SQLite on the index of start times, so that it doesn't sort every session.
        return (f"+source IN ({', '.join('?' * len(LOCAL_SOURCES))})", *LOCAL_SOURCES)
    if caller.user_id:
        return ("source = ? AND user_id = ?", caller.platform, caller.user_id)
    return ("id = ?", caller.session_id)
