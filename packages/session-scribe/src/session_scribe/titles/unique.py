"""Titles must be unique. `#2` is no way out: resuming `X` would then open `X #2`."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, tzinfo

from hermes_common.base.clock import MONTHS, local
from hermes_common.base.text import clip, columns
from hermes_common.conversation.messages import Session

from .details import details
from .exchanges import Exchange
from .junk import MAX_LENGTH
from .ownership import Origin, Suggestion

_WIDEST = 72
_ID_CHARS = 40


def variants(
    title: str, session: Session, exchanges: Sequence[Exchange], zone: tzinfo | None
) -> Iterator[str]:
    """The title, then with a detail of the conversation, then with its date, ever more exactly."""
    title = re.sub(r" #(\d+)$", r" (\1)", title)
    yield title
    for detail in details(title, exchanges):
        detailed = f"{title} ({detail})"
        if columns(detailed) <= _WIDEST:
            yield detailed
    started = local(session.started_at, zone)
    for mark in (_day(started), f"{_day(started)} {started:%H:%M}", session.id[-_ID_CHARS:]):
        ending = f" ({mark})"
        yield clip(title, MAX_LENGTH - len(ending)) + ending


def placeholder(session: Session, zone: tzinfo | None) -> Suggestion:
    """For a conversation with no subject yet."""
    started = local(session.started_at, zone)
    return Suggestion(f"Chat on {_day(started)} at {started:%H:%M}", Origin.PLACEHOLDER)


def placeholder_variants(session: Session, zone: tzinfo | None) -> list[str]:
    title = placeholder(session, zone).title
    return [title, f"{title} ({session.id[-_ID_CHARS:]})"]


def _day(moment: datetime) -> str:
    return f"{moment.day} {MONTHS[moment.month - 1]} {moment.year}"
