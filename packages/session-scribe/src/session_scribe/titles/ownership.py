"""Who set a title, and so whether we may replace it."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from hermes_common.history.model import Session


class Origin(StrEnum):
    NONE = "none"
    PLACEHOLDER = "scribe-placeholder"
    PHRASE = "scribe-phrase"
    MODEL = "scribe-model"
    HERMES_DERIVED = "hermes-derived"
    HERMES_MODEL = "hermes-llm"
    PERSON = "person"
    UNKNOWN = "unknown"  # Hermes 0.19 doesn't record who set a title
    OTHER = "other"  # a `title_source` that we don't know

    @property
    def replaceable(self) -> bool:
        return self not in (Origin.PERSON, Origin.UNKNOWN, Origin.OTHER)

    @property
    def settled(self) -> bool:
        """Written with the conversation in view, so worth keeping while it fits."""
        return self in (Origin.MODEL, Origin.HERMES_MODEL, Origin.UNKNOWN)

    @property
    def source(self) -> str | None:
        """The value for Hermes' `title_source`."""
        return {Origin.NONE: None, Origin.PERSON: "user", Origin.MODEL: "llm"}.get(self, "derived")


class Change(NamedTuple):
    id: int
    session_id: str
    at: float
    batch: int | None
    old: str | None
    old_source: str | None
    old_origin: Origin
    new: str | None
    origin: Origin
    state: str
    can_undo: bool


def applied(changes: Sequence[Change], title: str | None) -> list[Change]:
    """A change left pending by a kill took effect if the session has its title."""
    return [c for c in changes if c.state == "done" or c.new == title]


def origin_of(session: Session, changes: Sequence[Change], *, has_source: bool) -> Origin:
    """`changes` are ours to this session, newest first."""
    if not (session.title or "").strip():
        return Origin.NONE
    if session.title_source == "user":
        return Origin.PERSON
    if session.title_source not in (None, "derived", "llm"):
        return Origin.OTHER
    last = next(iter(applied(changes, session.title)), None)
    if last and last.new == session.title and not (has_source and last.origin is Origin.UNKNOWN):
        return last.origin
    if session.title_source:
        return Origin.HERMES_MODEL if session.title_source == "llm" else Origin.HERMES_DERIVED
    # On 0.19, Hermes titles only an untitled session. Whoever replaced ours was a person.
    return Origin.PERSON if has_source or (last and last.new) else Origin.UNKNOWN
