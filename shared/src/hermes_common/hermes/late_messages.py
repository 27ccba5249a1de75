"""Messages that a platform delivered well after they were sent. Only the gateway's event has that time."""

import threading
import time
from dataclasses import dataclass

from ..conversation.caller import person_key
from ..sources.hermes.content import content_text
from .context import ChatMessage

_LATE_SECONDS = 10 * 60  # less may only be two clocks that disagree
_LATEST_SECONDS = 365 * 86400  # more is a platform's stand-in for no time
_OPENING_CHARS = 40
_MOST_KEPT = 500


@dataclass(frozen=True)
class _LateMessage:
    opening: str
    sent_at: float


class LateMessages:
    """Each person's last message, if it was late, until its turn starts."""

    def __init__(self) -> None:
        self._by_person: dict[str, _LateMessage] = {}
        self._lock = threading.Lock()

    def arrived(self, event: ChatMessage) -> None:
        """This runs before authorization, so it only remembers."""
        platform = str(getattr(event.source.platform, "value", event.source.platform))
        person = person_key(platform, str(event.source.user_id or ""), "")
        sent_at = event.timestamp.timestamp()
        with self._lock:
            self._by_person.pop(person, None)
            if _LATE_SECONDS <= time.time() - sent_at <= _LATEST_SECONDS:
                self._by_person[person] = _LateMessage(event.text.strip()[:_OPENING_CHARS], sent_at)
            if len(self._by_person) > _MOST_KEPT:
                del self._by_person[next(iter(self._by_person))]

    def take(self, platform: str, sender_id: str, message: object) -> float:
        """When this message was sent, or 0 if it wasn't late."""
        if not self._by_person:
            return 0.0
        with self._lock:
            late = self._by_person.pop(person_key(platform, sender_id, ""), None)
        return late.sent_at if late and late.opening in content_text(message) else 0.0
