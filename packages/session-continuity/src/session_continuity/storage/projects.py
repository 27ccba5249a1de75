"""The project that each terminal session began in: its repository's root, or else its folder."""

from dataclasses import dataclass

from hermes_common.base.store import Store

_MOST_SESSIONS = 20


@dataclass(frozen=True)
class _ProjectRow:
    session_id: str
    folder: str


def save(store: Store, session_id: str, folder: str) -> None:
    store.insert("projects", _ProjectRow(session_id, folder), replace=True)


def sessions_in(store: Store, folder: str) -> list[str]:
    """The latest few, the last active first."""
    rows = store.select(
        _ProjectRow,
        "projects JOIN conversations USING (session_id)",
        where="folder = ?",
        values=[folder],
        order="moved_at DESC",
        limit=_MOST_SESSIONS,
    )
    return [row.session_id for row in rows]
