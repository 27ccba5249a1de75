"""A conversation as the exchanges that a title could be about."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile
from pathlib import PurePath
from typing import TypeVar

from hermes_common.conversation.messages import Conversation, Message
from hermes_common.languages.talk import is_small_talk

T = TypeVar("T")


@dataclass(frozen=True)
class Exchange:
    asked: str  # empty for an attachment with no words, whose subject is in the answer
    answered: str = ""


def exchanges_of(conversation: Conversation) -> list[Exchange]:
    """Each request with its last answer. Opening small talk is left out, so it may be empty."""
    found: list[Exchange] = []
    for message in conversation.messages:
        if message.kind in ("person", "task"):
            request = _request(message)
            if found or message.attachments or not is_small_talk(request):
                found.append(Exchange(request))
        elif message.kind == "answer" and message.text and found:
            found[-1] = replace(found[-1], answered=message.text)
    return found


def since_branching(branch: Sequence[Exchange], parent: Sequence[Exchange]) -> list[Exchange]:
    """A branch opens with a copy of its parent. It is about what follows, if anything does."""
    copied = {exchange.asked for exchange in parent}
    return list(dropwhile(lambda exchange: exchange.asked in copied, branch)) or list(branch)


def spread(items: Sequence[T], limit: int) -> list[T]:
    """At most `limit` items, evenly spaced, with the first and the last."""
    if len(items) <= limit or limit < 2:
        return list(items[:limit])
    return [items[round(i * (len(items) - 1) / (limit - 1))] for i in range(limit)]


def _request(message: Message) -> str:
    words = "" if message.in_doubt else message.text
    # A file that opens a message is being handed over. What follows says why.
    for attachment in message.attachments:
        words = words.removeprefix(PurePath(attachment.name).name).lstrip()
    return words or message.skill.replace("-", " ")
