"""Reading and changing one profile's titles, with every change recorded first."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from hermes_common.clock import local
from hermes_common.files import append_line
from hermes_common.history.database import History
from hermes_common.history.model import Session
from hermes_common.profile import Profile
from hermes_common.redact import scrub

from .ledger import Ledger
from .settings import Settings
from .titles.ownership import Change, Origin, origin_of
from .titles.turns import Exchange, exchanges
from .update import Outcome, compare_and_set


class Entry(NamedTuple):
    """A session as it was read, with who had set its title."""

    session: Session
    origin: Origin
    has_source: bool
    changes: Sequence[Change] = ()

    @property
    def title(self) -> str:
        return self.session.title or ""


class Desk:
    def __init__(self, profile: Profile[Settings]) -> None:
        self.profile = profile
        self.ledger = Ledger(profile.store)

    def entry(self, history: History, session: Session) -> Entry:
        has_source, changes = "title_source" in history.session_columns, self.ledger.changes(session.id)
        return Entry(session, origin_of(session, changes, has_source=has_source), has_source, changes)

    def read(self, session_id: str) -> Entry | None:
        with self.profile.history() as history:
            session = history.session(session_id)
            return self.entry(history, session) if session else None

    def turns(self, session: Session) -> list[Exchange]:
        with self.profile.history() as history:
            return exchanges(history.conversation(session, tools=False))

    def started(self, session: Session) -> datetime:
        return local(session.started_at, self.profile.zone)

    def variants(self, session: Session, title: str, turns: Sequence[Exchange]) -> Iterator[str]:
        from .titles.clash import variants

        return variants(title, turns, self.started(session), session.id)

    def first_free(self, session: Session, title: str, taken: set[str]) -> str | None:
        """The title as it would be written, for a preview. `taken` holds those previewed before it."""
        with self.profile.history() as history:

            def is_free(option: str) -> bool:
                return option not in taken and not history.select("title = ? AND id != ?", option, session.id)

            options = [title] if is_free(title) else self.variants(session, title, self.turns(session))
            free = next(filter(is_free, options), None)
        taken.add(free or title)
        return free

    def write_first_free(
        self, entry: Entry, titles: Iterable[str], origin: Origin, batch: int | None = None
    ) -> str | None:
        """The title that the session now has, or None if someone else changed it first."""
        for title in titles:
            if (title, origin) == (entry.title, entry.origin):
                return title
            outcome = self.write(entry, title, origin, origin.source, batch=batch)
            if outcome != "taken":
                return title if outcome == "written" else None
        return None

    def write(
        self,
        entry: Entry,
        title: str | None,
        origin: Origin,
        source: str | None,
        *,
        batch: int | None = None,
        can_undo: bool = True,
        release: str = "",
    ) -> Outcome:
        change = self.ledger.intend(entry.session, entry.origin, title, origin, batch, can_undo)
        try:
            outcome = compare_and_set(
                self.profile.home / "state.db",
                entry.session,
                title,
                source,
                has_source=entry.has_source,
                patience=self.profile.patience,
                release=release,
            )
        except Exception:
            self.ledger.settle(change, written=False)
            raise
        self.ledger.settle(change, written=outcome == "written")
        if outcome == "written":
            self._log(entry, title, origin)
        return outcome

    def _log(self, entry: Entry, title: str | None, origin: Origin) -> None:
        old, new = (json.dumps(t and scrub(t), ensure_ascii=False) for t in (entry.session.title, title))
        line = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ} {entry.session.id} {old} → {new} ({origin})"
        with suppress(OSError):  # the ledger already holds the change
            append_line(self.profile.home / "scribe" / "scribe.log", line)
