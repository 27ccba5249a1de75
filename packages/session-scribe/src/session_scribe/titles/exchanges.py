"""A conversation as the exchanges that a title could be about."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from hermes_common.conversation.messages import Conversation, Message
from hermes_common.languages.talk import is_small_talk

T = TypeVar("T")

# A handoff or gap note that a person pasted, or that Hermes stored with their message.
_PASTED = ("[SESSION CONTINUITY", "[HANDOFF")


@dataclass(frozen=True)
class Exchange:
    asked: str
    answered: str = ""


def exchanges_of(conversation: Conversation) -> list[Exchange]:
    """Each request with its last answer. Opening small talk is left out, so it may be empty."""
    found: list[Exchange] = []
    for message in conversation.messages:
        if message.kind == "person":
            request = _request(message)
            if found or not is_small_talk(request):
                found.append(Exchange(request))
        elif message.kind == "answer" and message.text and found:
            found[-1] = replace(found[-1], answered=message.text)
    return found


def spread(items: Sequence[T], limit: int) -> list[T]:
    """At most `limit` items, evenly spaced, with the first and the last."""
    if len(items) <= limit or limit < 2:
        return list(items[:limit])
    return [items[round(i * (len(items) - 1) / (limit - 1))] for i in range(limit)]


def _request(message: Message) -> str:
    if message.text and not message.text.startswith(_PASTED):
        return message.text
    return message.skill.replace("-", " ")
