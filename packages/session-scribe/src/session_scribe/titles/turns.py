"""A conversation as the turns that a title could be about."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from hermes_common.history.model import Conversation
from hermes_common.redact import scrub
from hermes_common.talk import is_small_talk
from hermes_common.text import clip_middle, printable

T = TypeVar("T")

_REDACTED_WINDOW = 20_000
# A handoff or gap note that a person pasted, or that Hermes stored with their message.
_PASTED = ("[SESSION CONTINUITY", "[HANDOFF")


class Exchange(NamedTuple):
    asked: str
    answered: str


def exchanges(conversation: Conversation) -> list[Exchange]:
    """Each request with its last answer. Opening small talk is left out, so it may be empty."""
    found: list[Exchange] = []
    for message in conversation.messages:
        if message.kind == "person":
            text = "" if message.text.startswith(_PASTED) else message.text
            text = text or message.skill.replace("-", " ")
            if found or not is_small_talk(text):
                found.append(Exchange(text, ""))
        elif message.kind == "answer" and message.text and found:
            found[-1] = Exchange(found[-1].asked, message.text)
    return found


def spread(items: Sequence[T], limit: int) -> list[T]:
    """At most `limit` items, evenly spaced, with the first and the last."""
    if len(items) <= limit or limit < 2:
        return list(items[:limit])
    return [items[round(i * (len(items) - 1) / (limit - 1))] for i in range(limit)]


def excerpt(text: str, limit: int) -> str:
    """Secrets go before the cut, which could leave half of one unrecognisable."""
    return clip_middle(scrub(printable(clip_middle(text, max(_REDACTED_WINDOW, 6 * limit)))), limit)
