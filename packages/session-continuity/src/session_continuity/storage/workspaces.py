"""Each conversation's files and repositories, in the `seen` table."""

from dataclasses import dataclass
from typing import Literal

from hermes_common.base.store import Store

from ..absence.workspace import Sighting, Workspace


@dataclass(frozen=True)
class _SeenRow:
    session_id: str
    kind: Literal["file", "repo"]
    path: str
    state: str
    used_at: float
    told_at: float


def load(store: Store, session_id: str) -> Workspace:
    rows = store.select(_SeenRow, "seen", where="session_id = ?", values=[session_id], order="used_at DESC")
    return Workspace(
        files={row.path: Sighting(row.state, row.used_at) for row in rows if row.kind == "file"},
        repos={row.path: Sighting(row.state, row.used_at, row.told_at) for row in rows if row.kind == "repo"},
    )


def save(store: Store, session_id: str, workspace: Workspace) -> None:
    with store.write() as db:
        db.execute("DELETE FROM seen WHERE session_id = ?", (session_id,))
        for path, file in workspace.files.items():
            store.insert("seen", _SeenRow(session_id, "file", path, file.state, file.used_at, file.told_at))
        for root, repo in workspace.repos.items():
            store.insert("seen", _SeenRow(session_id, "repo", root, repo.state, repo.used_at, repo.told_at))
