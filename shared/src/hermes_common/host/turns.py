"""A turn as the hooks see it, and whether a person started it."""

import os
import threading
import time
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from ..caller import person_key
from ..history.model import LOCAL_SOURCES, MACHINE_SOURCES
from ..history.rows import content_text, is_summary, user_message

# notice: Hermes reporting on a background job, in a person's session.
# aside: a subagent, the self-review or another run that no person reads.
Starter = Literal["person", "cron", "notice", "aside"]

_MOST_OPEN = 500
_OPENING = 60
_LONGEST_SECONDS = 30 * 60  # a turn that fails never reports its end


class Turn(NamedTuple):
    session_id: str
    platform: str
    sender_id: str = ""
    starter: Starter = "person"
    first: bool = False
    has_image: bool = False  # Hermes may then drop the context that a hook adds
    may_be_compacted: bool = True
    model: str = ""
    started_at: float = 0.0
    folder: str = ""  # where Hermes works; only the CLI stores that with the session

    @property
    def person(self) -> str:
        return person_key(self.platform, self.sender_id, self.session_id)

    @property
    def is_local(self) -> bool:
        return self.platform in LOCAL_SOURCES


def read_turn(event: Mapping[str, Any], folder: str) -> Turn:
    """From the arguments of `pre_llm_call`."""
    platform, message = str(event.get("platform") or "cli"), event.get("user_message")
    history: Sequence[Any] = event.get("conversation_history") or [{}]
    contents = (message, history[-1].get("content") if history[-1].get("role") == "user" else None)
    return Turn(
        session_id=str(event.get("session_id") or ""),
        platform=platform,
        sender_id=str(event.get("sender_id") or ""),
        starter=_starter(platform, content_text(message)),
        first=bool(event.get("is_first_turn")),
        has_image=any(isinstance(content, list) for content in contents),
        # A summary stands just after the few opening messages that compaction keeps.
        may_be_compacted="conversation_history" not in event
        or any(is_summary(m.get("content")) for m in history[:_OPENING]),
        model=str(event.get("model") or ""),
        started_at=time.time(),
        folder=folder,
    )


def _starter(platform: str, text: str) -> Starter:
    if platform == "cron":
        return "cron"
    review = threading.current_thread().name == "bg-review" or text.startswith(
        "Review the conversation above"
    )
    scripted = os.environ.get("HERMES_SESSION_SOURCE") in MACHINE_SOURCES and platform in LOCAL_SOURCES
    if review or scripted or platform in MACHINE_SOURCES or os.environ.get("HERMES_KANBAN_TASK"):
        return "aside"
    return "person" if user_message(text).kind == "person" else "notice"


class OpenTurns:
    """Turns under way in this process. The later hooks aren't told who started theirs."""

    def __init__(self) -> None:
        self._turns: dict[tuple[str, str, bool], tuple[str, Turn]] = {}
        self._lock = threading.Lock()

    def begin(self, home: str, event: Mapping[str, Any], folder: str) -> Turn:
        turn = read_turn(event, folder)
        # The self-review shares its session's id, and may overlap one of its turns.
        key = (home, turn.session_id, turn.starter == "aside")
        with self._lock:
            self._turns.pop(key, None)
            self._turns[key] = (str(event.get("turn_id") or ""), turn)
            if len(self._turns) > _MOST_OPEN:
                del self._turns[next(iter(self._turns))]
        return turn

    def find(self, home: str, event: Mapping[str, Any], *, close: bool = False) -> Turn | None:
        """By turn id where the hook has one, since compaction can change the session id midway."""
        turn_id, session_id = event.get("turn_id"), str(event.get("session_id") or "")
        with self._lock:
            if turn_id:
                key = next((k for k, (id_, _) in self._turns.items() if (k[0], id_) == (home, turn_id)), None)
            else:
                keys = [(home, session_id, True), (home, session_id, False)]
                in_review = threading.current_thread().name == "bg-review"
                key = next((k for k in (keys[:1] if in_review else keys[::-1]) if k in self._turns), None)
            if key is None:
                return None
            turn = (self._turns.pop(key) if close else self._turns[key])[1]
        return turn._replace(session_id=session_id or turn.session_id)

    def busy(self, session_id: str | None = None) -> bool:
        """Whether a turn is under way in that session, or in any."""
        with self._lock:
            live = [t for _, t in self._turns.values() if time.time() - t.started_at < _LONGEST_SECONDS]
        return any(session_id in (None, turn.session_id) for turn in live)
