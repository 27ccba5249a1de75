"""The repository as a session left it, for a packet that is made later."""

import re
from dataclasses import replace
from pathlib import Path

from hermes_common.base import git

from ..packet.cleaner import Cleaner
from ..packet.model import Packet, RepoState
from ..packet.sections.repo import SHORT_HASH
from ..storage.project_files import fingerprints

_CHANGED_LATER = "unknown"  # equal to no file's fingerprint
_SLACK_SECONDS = 2  # some file systems round a file's time up
_CHECKOUT = re.compile(r"checkout: moving from (\S+) to ")
_COMMIT_ID = re.compile(r"[0-9a-f]{40,64}")
_REFLOG = ("log", "--walk-reflogs", "--no-show-signature")


def as_left(packet: Packet, left_at: float, packet_folder: Path) -> Packet:
    """What has happened since `left_at` then shows as a change since the packet."""
    prints = fingerprints(packet, packet_folder)
    for name in prints:
        if _written_at(git.path_named(name)) > left_at + _SLACK_SECONDS:
            prints[name] = _CHANGED_LATER
    return replace(packet, repo=_position(packet.repo, left_at), fingerprints=prints)


def _written_at(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except (OSError, ValueError):
        return 0


def _position(repo: RepoState, left_at: float) -> RepoState:
    """The reflog knows of a commit that was made earlier and pulled later. A newer clone has only dates."""
    if not (repo.git_available and repo.head):
        return repo
    folder = Path(repo.path)
    until = f"--until=@{int(left_at)} +0000"
    try:
        logged = git.run(folder, *_REFLOG, "-1", until, "--format=%H", "HEAD", "--")
        head = logged or git.run(folder, "rev-list", "-1", "--first-parent", until, "HEAD", "--")
        moves = git.run(folder, *_REFLOG, f"--since=@{int(left_at) + 1} +0000", "--format=%gs", "HEAD", "--")
    except git.GitError:
        return repo
    if not head:
        return repo
    branch = repo.branch
    if branches_left := _CHECKOUT.findall(moves):  # the latest first
        branch = None if _COMMIT_ID.fullmatch(branches_left[-1]) else Cleaner()(branches_left[-1])
    return replace(repo, head=head[:SHORT_HASH], branch=branch)
