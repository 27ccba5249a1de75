"""What has changed in the project since a packet was written."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from hermes_common import git
from hermes_common.config import dig

from ..messages import Line, line
from . import Packet

_MOST_FILES = 600
_NAMED = 8


def fingerprints(packet: Packet) -> dict[str, str]:
    """Of the files that the packet names. A file that git calls clean needs none."""
    project = Path(packet["repo"]["path"])
    root = git.find_root(project) or project
    paths = [root / change["path"] for change in packet["repo"]["changed_files"]]
    # Git lists a new folder as one entry.
    paths += islice(
        (inner for path in [*paths] if path.is_dir() for inner in path.rglob("*")), _MOST_FILES // 3
    )
    paths += [project / change["path"] for change in packet.get("files_changed", ())]
    return {str(path): git.fingerprint(path) for path in paths[:_MOST_FILES] if path.is_absolute()}


def drift(packet: Packet) -> list[Line]:
    then = packet["repo"]
    if not then["path"]:
        return []
    project = Path(then["path"])
    if not git.fingerprint(project):
        return [line("drift.gone", path=project)]
    now = git.read_repo(project)
    found = list(_moves(packet, now)) if then["git_available"] else []
    if names := sorted(set(_changed_files(packet, now, now.root or project))):
        more = f" (+{len(names) - _NAMED})" if len(names) > _NAMED else ""
        found.append(line("drift.files", names=", ".join(names[:_NAMED]) + more))
    return found


def _moves(packet: Packet, now: git.Repo) -> Iterator[Line]:
    then = packet["repo"]
    if now.problem:
        yield line("drift.unreadable", problem=now.problem)
        return
    if (then["branch"] or "HEAD") != (now.branch or "HEAD"):
        yield line("drift.branch", old=then["branch"] or "HEAD", new=now.branch or "HEAD")
    if not (now.head or "-").startswith(str(then["head"] or "-")):
        yield line("drift.head", old=then["head"] or "-", new=(now.head or "-")[:7])


def _changed_files(packet: Packet, now: git.Repo, root: Path) -> Iterator[str]:
    then, recorded = packet["repo"], packet.get("fingerprints")
    for name, was in recorded.items() if isinstance(recorded, dict) else ():
        if git.fingerprint(path := Path(name)) != was:
            yield path.relative_to(root).as_posix() if path.is_relative_to(root) else name
    listed = {str(dig(change, "path")) for change in then["changed_files"]}
    complete = then.get("changed_files_total") in (None, len(then["changed_files"]))
    if then["git_available"] and complete and not now.problem:
        current = {change.path for change in now.changes}
        yield from current - listed if recorded is not None else current ^ listed
