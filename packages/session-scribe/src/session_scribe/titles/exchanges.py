"""A conversation as the exchanges that a title could be about."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile
from pathlib import PurePath
from typing import TypeVar

from hermes_common.conversation.messages import Conversation, Message
from hermes_common.languages.talk import is_small_talk, sentences

from .words import terms

T = TypeVar("T")

_FEWEST_TELLING_ANSWERS = 3
_FEWEST_TERMS = 2  # in an answer that tells something; a courtesy seldom has more than one
_ANSWER_CHARS = 400


@dataclass(frozen=True)
class Exchange:
    asked: str  # empty for an attachment with no words, whose subject is in the answer
    answered: str = ""


def exchanges_of(conversation: Conversation) -> list[Exchange]:
    """Each request with its last answer. Opening small talk is left out, so it may be empty.

    Where the person says nothing else, the subject is what the agent presents over several turns.
    """
    opening: list[Exchange] = []
    found: list[Exchange] = []
    for message in conversation.messages:
        if message.kind in ("person", "task"):
            request = _request(message)
            if found or message.attachments or not is_small_talk(request):
                found.append(Exchange(request))
            else:
                opening.append(Exchange(request))
        elif message.kind == "answer" and message.text and (latest := found or opening):
            latest[-1] = replace(latest[-1], answered=message.text)
    return found or _presentation(opening)


def since_branching(branch: Sequence[Exchange], parent: Sequence[Exchange]) -> list[Exchange]:
    """A branch opens with a copy of its parent. It is about what follows, if anything does."""
    copied = {exchange.asked for exchange in parent}
    return list(dropwhile(lambda exchange: exchange.asked in copied, branch)) or list(branch)


def spread(items: Sequence[T], limit: int) -> list[T]:
    """At most `limit` items, evenly spaced, with the first and the last."""
    if len(items) <= limit or limit < 2:
        return list(items[:limit])
    return [items[round(i * (len(items) - 1) / (limit - 1))] for i in range(limit)]


def _presentation(small_talk: Sequence[Exchange]) -> list[Exchange]:
    telling = [exchange for exchange in small_talk if _tells_something(exchange.answered)]
    return telling if len(telling) >= _FEWEST_TELLING_ANSWERS else []


def _tells_something(answer: str) -> bool:
    statements = [
        sentence
        for sentence in sentences(answer[:_ANSWER_CHARS])
        if not (sentence.endswith(("?", "？")) or is_small_talk(sentence))
    ]
    return len(terms(" ".join(statements))) >= _FEWEST_TERMS


def _request(message: Message) -> str:
    words = "" if message.in_doubt else message.text
    # A file that opens a message is being handed over. What follows says why.
    for attachment in message.attachments:
        words = words.removeprefix(PurePath(attachment.name).name).lstrip()
    return words or message.skill.replace("-", " ")
