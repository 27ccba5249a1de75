"""Matching sessions with the projects that they worked in."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from hermes_common.base import git
from hermes_common.base.errors import UserError
from hermes_common.conversation.messages import Session
from hermes_common.conversation.paths import is_from_home
from hermes_common.profile.profile import Profile

from ..settings import Settings
from ..storage.folders import remembered_folder

if TYPE_CHECKING:
    from hermes_common.sources.hermes.history import History

    from ..evidence.record import SessionRecord

_RECENT_SESSIONS = 100
_RECENT_CALLS = 300
_RECENT_ROWS = 2 * _RECENT_CALLS  # a call and its result


def project_root(folder: Path) -> Path:
    """Any folder of a repository is the same project."""
    folder = folder.resolve()
    return git.find_root(folder) or folder


def can_be_project(folder: Path, hermes_home: Path) -> bool:
    """People start Hermes in their home folder for conversations that have no project."""
    return folder.resolve() not in (Path.home().resolve(), hermes_home.resolve(), Path(folder.anchor))


@dataclass(frozen=True)
class ProjectArea:
    root: Path
    whole_tree: bool  # not for a home folder, whose subfolders are other projects

    @classmethod
    def around(cls, folder: Path, hermes_home: Path) -> "ProjectArea":
        root = project_root(folder)
        return cls(root, can_be_project(root, hermes_home))

    def holds(self, text: str) -> bool:
        path = Path(text)
        if not path.is_absolute() or "\0" in text:
            return False
        if self.whole_tree:
            return path.is_relative_to(self.root) or path.resolve().is_relative_to(self.root)
        return self.root in (path, path.resolve())


def require_folder(project: Path | None) -> None:
    if project and not project.is_dir():
        raise UserError(f"{project} is not a folder. Check --repo.")


def packet_folder(profile: Profile[Settings], project: Path | None) -> Path:
    from ..storage.packet_files import FOLDER

    return project / FOLDER if project else profile.data / "handoffs"


def with_folder(profile: Profile[Settings], session: Session) -> Session:
    if session.cwd or not session.is_local:
        return session
    try:
        return replace(session, cwd=remembered_folder(profile.store, session.id))
    except UserError:  # the session may still be found by its tool calls
        return session


def newest_session_in(profile: Profile[Settings], history: "History", folder: Path) -> Session | None:
    """The last active session that ran in this project, or whose tool calls reached into it."""
    from ..evidence.references import places

    area = ProjectArea.around(folder, profile.home)

    def reached_inside(session: Session) -> bool:
        return area.whole_tree and any(
            map(area.holds, set(places(history.last_calls(session, _RECENT_ROWS))))
        )

    for stored in history.recent(limit=_RECENT_SESSIONS):
        session = with_folder(profile, stored)
        if session.by_person and (area.holds(session.cwd) or reached_inside(session)):
            return session
    for session in history.started_under(str(area.root)):
        if session.by_person and area.holds(session.cwd) and history.last_message_at(session.id):
            return session
    return None


def project_of(profile: Profile[Settings], record: "SessionRecord", start: Path | None) -> Path | None:
    """Where a conversation worked. `start` is the terminal's folder; a chat has none."""
    from ..evidence.references import places

    if profile.has_remote_terminal:
        return None
    if start and can_be_project(start, profile.home):
        edited = any(
            (start / path).is_relative_to(start) for path in record.changed_files if not is_from_home(path)
        )
        if git.find_root(start) or edited:
            return start
    named = Counter(Path(path) for path in places(record.steps[-_RECENT_CALLS:]) if "\0" not in path)
    roots: Counter[Path] = Counter()
    for path, times in named.items():
        root = git.find_root(path) if path.is_absolute() else None
        if root and can_be_project(root, profile.home):
            roots[root] += times
    return max(roots, key=lambda root: roots[root], default=None)
