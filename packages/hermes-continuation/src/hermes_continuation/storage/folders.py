"""Where a terminal session began. Hermes stores no folder for one that began with /new."""

from dataclasses import dataclass

from hermes_common.base.store import Store


@dataclass(frozen=True)
class _SessionFolder:
    session_id: str
    path: str


def remember_folder(store: Store, session_id: str, folder: str) -> None:
    store.insert("folders", _SessionFolder(session_id, folder), replace=True)


def remembered_folder(store: Store, session_id: str) -> str:
    rows = store.select(_SessionFolder, "folders", where="session_id = ?", values=[session_id])
    return rows[0].path if rows else ""
