"""Titles must be unique. `#2` is no way out: resuming `X` would then open `X #2`."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime

from hermes_common.clock import MONTHS
from hermes_common.text import clip, columns

from .phrase import ranked_phrases
from .reply import MAX_LENGTH
from .turns import Exchange
from .words import terms

_WIDEST = 72


def variants(title: str, turns: Sequence[Exchange], started: datetime, session_id: str) -> Iterator[str]:
    """The title, then with a detail of the conversation, then with its date, ever more exactly."""
    title = re.sub(r" #(\d+)$", r" (\1)", title)
    yield title
    named = terms(title)
    for phrase in ranked_phrases([Exchange(turn.asked, "") for turn in turns]):
        for detail in re.split(r": |：", phrase):
            new = terms(detail) - named
            if 2 * len(new) > len(terms(detail)) and columns(both := f"{title} ({detail})") <= _WIDEST:
                yield both
    for when in (_day(started), f"{_day(started)} {started:%H:%M}", session_id[-40:]):
        yield f"{clip(title, MAX_LENGTH - len(when) - 3)} ({when})"


def placeholder(started: datetime) -> str:
    """For a conversation with no subject yet."""
    return f"Chat on {_day(started)} at {started:%H:%M}"


def _day(moment: datetime) -> str:
    return f"{moment.day} {MONTHS[moment.month - 1]} {moment.year}"
