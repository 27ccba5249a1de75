"""The files and repositories that a conversation knows, and which of them have changed since."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from hermes_common import git
from hermes_common.store import Store
from hermes_common.toollog.files import file_uses
from hermes_common.toollog.steps import Step

_MOST_FILES = 200  # the most recently used
_MOST_REPOS = 3
_SECONDS = 1.0  # a slow disk ends the search, not the turn
_SLACK_SECONDS = 2.0  # some file systems keep coarse times
_SYSTEM = ("/proc/", "/sys/", "/dev/", "/run/")

Seen = dict[tuple[str, str], tuple[str, float]]  # (kind, path) to its state and when it was last used


class Changes(NamedTuple):
    changed: Sequence[str] = ()
    gone: Sequence[str] = ()
    repos: Sequence[str] = ()
    restarted: bool = False


class Workspace:
    def __init__(self, store: Store, session_id: str) -> None:
        self._store = store
        self._session_id = session_id

    def load(self) -> Seen:
        with self._store.read() as db:
            sql = "SELECT kind, path, state, used_at FROM seen WHERE session_id = ? ORDER BY used_at DESC"
            return {(row[0], row[1]): (row[2], row[3]) for row in db.execute(sql, (self._session_id,))}

    def after_turn(self, steps: Sequence[Step], cwd: str, began: float) -> None:
        """Note how things stand now. Whatever changed during the turn was most likely the agent's doing."""
        before = self.load()
        seen, used = dict(before), files_used(steps)
        ran_commands = any(step.tool != "read_file" for step in steps)
        for kind, path in _within_time(list(before) if ran_commands else []):
            if kind == "file" and _touched_since(Path(path), began):
                seen[kind, path] = (git.fingerprint(Path(path)), seen[kind, path][1])
        seen |= {("file", path): (git.fingerprint(Path(path)), at) for path, at in used.items()}
        folders = {
            cwd,
            *(str(Path(path).parent) for path in used),
            *(c[1] for s in steps for c in s.commands),
        }
        roots = {
            root for folder in folders if Path(folder).is_absolute() and (root := git.find_root(Path(folder)))
        }
        for root in sorted(roots)[:_MOST_REPOS]:
            if ("repo", str(root)) not in seen or any(
                step.commands or step.tool == "execute_code" for step in steps
            ):
                seen["repo", str(root)] = (_position(root), time.time())
        self._save(before, seen)

    def changes(self, steps: Sequence[Step], since: float) -> Changes:
        """Each change is reported once. A file that we have no record of is judged by its own time."""
        before = self.load()
        changed, gone, repos = [], [], []
        seen = {("file", path): ("?", at) for path, at in files_used(steps).items()} | before
        for kind, path in _within_time(sorted(seen, key=lambda key: (key[0] != "repo", -seen[key][1]))):
            was = seen[kind, path][0]
            now = _position(Path(path)) if kind == "repo" else git.fingerprint(Path(path))
            seen[kind, path] = (now or (was if kind == "repo" else ""), seen[kind, path][1])
            if kind == "repo" and now and was and now != was:
                repos.append(_moved(Path(path).name, was, now))
            elif kind == "file" and was and not now:
                gone.append(path)
            elif (
                kind == "file"
                and now != was
                and (was != "?" or _touched_since(Path(path), since + _SLACK_SECONDS))
            ):
                changed.append(path)
        self._save(before, seen)
        return Changes(changed, gone, repos)

    def _save(self, before: Seen, seen: Seen) -> None:
        newest = sorted(seen, key=lambda key: -seen[key][1])
        kept = [k for k in newest if k[0] == "file"][:_MOST_FILES] + [k for k in newest if k[0] == "repo"][
            :_MOST_REPOS
        ]
        if seen != before:
            with self._store.write() as db:
                db.execute("DELETE FROM seen WHERE session_id = ?", (self._session_id,))
                db.executemany(
                    "INSERT INTO seen VALUES (?, ?, ?, ?, ?)",
                    [(self._session_id, *k, *seen[k]) for k in kept],
                )


def files_used(steps: Sequence[Step]) -> dict[str, float]:
    """Path to when it was last read or written. What the agent itself removed is left out."""
    used: dict[str, float] = {}
    for step in steps:
        for use in file_uses(step):
            used.pop(use.path, None)
            if use.action == "removed":
                used = {path: at for path, at in used.items() if not Path(path).is_relative_to(use.path)}
            elif (
                Path(use.path).is_absolute()
                and not use.path.startswith(_SYSTEM)
                and not set("*?\0") & set(use.path)
            ):
                used[use.path] = step.at
    return dict(list(used.items())[-_MOST_FILES:])


def _within_time(keys: Sequence[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    deadline = time.monotonic() + _SECONDS
    return (key for key in keys if time.monotonic() < deadline)


def _touched_since(path: Path, moment: float) -> bool:
    """For a file that is gone, its folder tells."""
    for place in (path, *path.parents):
        try:
            return place.stat().st_mtime >= moment
        except OSError:
            continue
    return False


def _position(root: Path) -> str:
    return " ".join(git.position(root) or ())


def _moved(name: str, was: str, now: str) -> str:
    (old_head, old_branch), (head, branch) = was.split(" ", 1), now.split(" ", 1)
    moves = [f"branch {old_branch} → {branch}"] * (branch != old_branch)
    moves += [f"HEAD {old_head[:7]} → {head[:7]}"] * (head != old_head)
    return f"{name}: {', '.join(moves)}"
