"""Which of a conversation's files and repositories changed while it stood still."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from hermes_common.base.git import NewCommits
from hermes_common.conversation.steps import Step

from .workspace import Disk, Sighting, Workspace, files_used, latest_first

_NEVER_SEEN = "?"  # the state of a file that was used before our record began
_SLACK_SECONDS = 2.0  # some file systems keep coarse times


@dataclass(frozen=True)
class RepoPosition:
    head: str
    branch: str


@dataclass(frozen=True)
class RepoMove:
    root: str
    old: RepoPosition
    new: RepoPosition
    since: float  # when `old` was last known to hold
    added: NewCommits


@dataclass(frozen=True)
class WorkspaceChanges:
    """In each list, the most recently used comes first."""

    changed: Sequence[str] = ()
    gone: Sequence[str] = ()
    moved: Sequence[RepoMove] = ()


def look_again(
    known: Workspace, steps: Sequence[Step], disk: Disk, *, since: float, now: float
) -> tuple[WorkspaceChanges, Workspace]:
    """What changed, and how things stand now. A file that we have no record of is judged by its own time."""
    files = {path: Sighting(_NEVER_SEEN, at) for path, at in files_used(steps).items()}
    files.update(known.files)
    moved, repos = look_at_repos(known.repos, disk, now=now)

    changed = []
    gone = []
    for path in latest_first(files):
        if not disk.has_time():
            break
        was = files[path].state
        state = disk.file_state(path)
        files[path] = replace(files[path], state=state)
        if state == was:
            continue
        if not state:
            gone.append(path)
        elif was != _NEVER_SEEN or disk.touched_since(path, since + _SLACK_SECONDS):
            changed.append(path)
    return WorkspaceChanges(changed, gone, moved), Workspace(files, repos)


def look_at_repos(
    known: Mapping[str, Sighting], disk: Disk, *, now: float
) -> tuple[list[RepoMove], dict[str, Sighting]]:
    """Which have moved, and how each stands now."""
    repos = dict(known)
    moved = []
    for root in latest_first(known):
        if not disk.has_time():
            break
        was = known[root]
        state = disk.repo_state(root) or was.state
        if state == was.state:
            continue
        repos[root] = replace(was, state=state, told_at=now)
        if was.state:
            old = _position(was.state)
            new = _position(state)
            added = disk.commits_between(root, old.head, new.head, since=was.known_at)
            moved.append(RepoMove(root, old, new, since=was.known_at, added=added))
    return moved, repos


def _position(state: str) -> RepoPosition:
    head, _, branch = state.partition(" ")
    return RepoPosition(head, branch)
