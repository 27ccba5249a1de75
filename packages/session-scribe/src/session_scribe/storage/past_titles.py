"""Every title that the ledger has seen a session have."""

from dataclasses import dataclass

from hermes_common.base.store import Store


@dataclass(frozen=True)
class HeldTitle:
    session_id: str
    title: str


@dataclass(frozen=True)
class _Change:
    session_id: str
    old: str | None
    new: str | None


def past_titles(store: Store) -> list[HeldTitle]:
    """The latest first. A session's present title is among them if we set it."""
    changes = store.select(_Change, "changes", where="state = 'done'", order="id DESC")
    return [
        HeldTitle(change.session_id, title)
        for change in changes
        for title in (change.new, change.old)
        if title
    ]
