"""The files and repositories that a conversation knows, and how each stood when it last knew."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Protocol

from hermes_common.base.git import NewCommits
from hermes_common.conversation.file_uses import file_uses
from hermes_common.conversation.steps import Read, Script, Step

_MOST_FILES = 200
_MOST_REPOS = 3
_SYSTEM_FOLDERS = ("/proc/", "/sys/", "/dev/", "/run/")
_NOT_IN_A_PATH = frozenset("*?\0")


class Disk(Protocol):
    """What we ask about the machine's files."""

    def has_time(self) -> bool:
        """False once the search has taken too long."""

    def file_state(self, path: str) -> str:
        """It changes when the file does. Empty if there is no such file."""

    def repo_state(self, root: str) -> str:
        """The commit and the branch, with a space between. Empty if git can't say."""

    def commits_between(self, root: str, old_head: str, new_head: str, *, since: float) -> NewCommits: ...

    def repo_root(self, folder: str) -> str | None: ...

    def touched_since(self, path: str, moment: float) -> bool: ...


@dataclass(frozen=True)
class Sighting:
    state: str  # as the disk gave it
    used_at: float
    told_at: float = 0.0  # when a note last brought `state` up to date

    @property
    def known_at(self) -> float:
        return max(self.used_at, self.told_at)


@dataclass(frozen=True)
class Workspace:
    files: Mapping[str, Sighting]  # by path
    repos: Mapping[str, Sighting]  # by root

    def most_recent(self) -> "Workspace":
        """As much of it as is worth keeping."""
        files = latest_first(self.files)[:_MOST_FILES]
        repos = latest_first(self.repos)[:_MOST_REPOS]
        return Workspace(
            files={path: self.files[path] for path in files},
            repos={root: self.repos[root] for root in repos},
        )


def latest_first(sightings: Mapping[str, Sighting]) -> list[str]:
    return sorted(sightings, key=lambda path: -sightings[path].used_at)


def inherited(earlier: Mapping[str, Workspace], *, project: str, used_after: float) -> dict[str, str]:
    """For each repository that a new session should hear of, the earlier session that knew it last.

    With a `project` those are the ones in its folder. Otherwise it is any that was used lately.
    """
    knower: dict[str, str] = {}
    for session_id, workspace in earlier.items():
        for root, sighting in workspace.repos.items():
            is_wanted = PurePath(root).is_relative_to(project) if project else sighting.used_at > used_after
            if is_wanted and (
                root not in knower or sighting.known_at > earlier[knower[root]].repos[root].known_at
            ):
                knower[root] = session_id
    return knower


def after_turn(
    known: Workspace, steps: Sequence[Step], disk: Disk, *, cwd: str, began: float, clock: Callable[[], float]
) -> Workspace:
    """How things stand now. Whatever changed during the turn was most likely the agent's doing."""
    used = files_used(steps)
    files = dict(known.files)
    if not all(isinstance(step.deed, Read) for step in steps):
        for path, sighting in known.files.items():
            if disk.has_time() and disk.touched_since(path, began):
                files[path] = replace(sighting, state=disk.file_state(path))
    for path, at in used.items():
        files[path] = Sighting(disk.file_state(path), at)

    folders = {cwd}
    folders.update(str(PurePath(path).parent) for path in used)
    folders.update(command.folder for step in steps for command in step.commands)
    ran_code = any(step.commands or isinstance(step.deed, Script) for step in steps)
    repos = dict(known.repos)
    for root in _repo_roots(folders, disk):
        if ran_code or root not in repos:
            repos[root] = Sighting(disk.repo_state(root), clock())
    return Workspace(files, repos)


def files_used(steps: Sequence[Step]) -> dict[str, float]:
    """Path to when it was last read or written. What the agent itself removed is left out."""
    used: dict[str, float] = {}
    for step in steps:
        for use in file_uses(step):
            used.pop(use.path, None)
            if use.action == "removed":
                used = {path: at for path, at in used.items() if not PurePath(path).is_relative_to(use.path)}
            elif _can_be_watched(use.path):
                used[use.path] = step.at
    return dict(list(used.items())[-_MOST_FILES:])


def _can_be_watched(path: str) -> bool:
    is_ordinary = not path.startswith(_SYSTEM_FOLDERS) and _NOT_IN_A_PATH.isdisjoint(path)
    return is_ordinary and PurePath(path).is_absolute()


def _repo_roots(folders: set[str], disk: Disk) -> list[str]:
    found = {disk.repo_root(folder) for folder in folders if PurePath(folder).is_absolute()}
    return sorted((root for root in found if root), key=PurePath)[:_MOST_REPOS]
