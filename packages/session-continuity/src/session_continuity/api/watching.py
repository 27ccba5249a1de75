"""Watching the files and repositories that a conversation has used."""

import time
from dataclasses import replace
from pathlib import Path

from hermes_common.base import git
from hermes_common.base.store import Store
from hermes_common.conversation.messages import Conversation, Session
from hermes_common.conversation.turn import Turn
from hermes_common.profile.profile import Profile

from ..absence.changes import WorkspaceChanges, look_again
from ..absence.workspace import Workspace, after_turn
from ..settings import Settings
from ..storage import workspaces

_SEARCH_SECONDS = 1.0  # a slow disk ends the search, not the turn
_CLOCK_SLACK_SECONDS = 1


class _LocalDisk:
    """For one search, whose time runs from the first `has_time`."""

    def __init__(self) -> None:
        self._deadline: float | None = None

    def has_time(self) -> bool:
        if self._deadline is None:
            self._deadline = time.monotonic() + _SEARCH_SECONDS
        return time.monotonic() < self._deadline

    def file_state(self, path: str) -> str:
        return git.fingerprint(Path(path))

    def repo_state(self, root: str) -> str:
        position = git.position(Path(root))
        return " ".join(position) if position else ""

    def repo_root(self, folder: str) -> str | None:
        root = git.find_root(Path(folder))
        return str(root) if root else None

    def touched_since(self, path: str, moment: float) -> bool:
        """For a file that is gone, its folder tells."""
        file = Path(path)
        for place in (file, *file.parents):
            try:
                return place.stat().st_mtime >= moment
            except OSError:
                continue
        return False


def is_on(profile: Profile[Settings]) -> bool:
    return profile.settings.inject_into_prompt and not profile.has_remote_terminal


def with_folder(session: Session, turn: Turn) -> Session:
    """Only the CLI stores a session's folder, which relative paths are taken from."""
    return replace(session, cwd=session.cwd or turn.folder)


def remember_turn(profile: Profile[Settings], turn: Turn) -> None:
    began = turn.started_at - _CLOCK_SLACK_SECONDS
    with profile.history() as history:
        if not (turn.first or history.used_tools(turn.session_id, since=began)):
            return
        session = history.session(turn.session_id)
        if session is None:
            return
        steps = history.steps(with_folder(session, turn), since=began)
    known = workspaces.load(profile.store, session.id)
    current = after_turn(known, steps, _LocalDisk(), cwd=session.cwd, began=turn.started_at, clock=time.time)
    _save_if_changed(profile.store, session.id, known, current)


def take_changes(profile: Profile[Settings], conversation: Conversation, *, since: float) -> WorkspaceChanges:
    """Each change is given once."""
    session_id = conversation.session.id
    known = workspaces.load(profile.store, session_id)
    changes, current = look_again(known, conversation.steps, _LocalDisk(), since=since)
    _save_if_changed(profile.store, session_id, known, current)
    return changes


def _save_if_changed(store: Store, session_id: str, known: Workspace, current: Workspace) -> None:
    if current != known:
        workspaces.save(store, session_id, current.most_recent())
