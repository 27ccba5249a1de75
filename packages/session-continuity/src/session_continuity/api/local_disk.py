"""The files and repositories of this machine, as they are now."""

import time
from pathlib import Path

from hermes_common.base import git

_SEARCH_SECONDS = 1.0  # a slow disk ends the search, not the turn


class LocalDisk:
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

    def commits_between(self, root: str, old_head: str, new_head: str, *, since: float) -> git.NewCommits:
        return git.commits_between(Path(root), old_head, new_head, since=since, timeout=_SEARCH_SECONDS)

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
