"""What has changed in the project since a packet was written."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from hermes_common.base.git import NewCommits, Repo
from hermes_common.base.text import one_line

from .cleaner import Cleaner
from .model import Packet, RepoState
from .sections.repo import SHORT_HASH

_COMMITS_NAMED = 5
_AUTHOR_CHARS = 40
_SUBJECT_CHARS = 100


@dataclass(frozen=True)
class NamedCommit:
    author: str
    subject: str


@dataclass(frozen=True)
class Move:
    old: str
    new: str


@dataclass(frozen=True, kw_only=True)
class Drift:
    missing_folder: Path | None = None
    git_problem: str = ""
    branch: Move | None = None
    head: Move | None = None
    files: tuple[str, ...] = ()
    commits: tuple[NamedCommit, ...] = ()  # the newest first
    has_more_commits: bool = False
    outdates_passes: bool = False  # the packet has checks that passed, and the files have moved on

    @property
    def is_empty(self) -> bool:
        return self == Drift()


def compare(packet: Packet, now: Repo, fingerprints: Mapping[str, str]) -> Drift:
    """`fingerprints` are today's, for the paths that the packet has one for."""
    drift = _changes(packet, now, fingerprints)
    has_moved = bool(drift.files or drift.head)
    return replace(drift, outdates_passes=has_moved and bool(packet.verification.verified_gates))


def _changes(packet: Packet, now: Repo, fingerprints: Mapping[str, str]) -> Drift:
    then = packet.repo
    names = set(_altered_files(packet, fingerprints, now.root or Path(then.path)))
    if not then.git_available:
        return Drift(files=tuple(sorted(names)))
    if now.problem:
        return Drift(git_problem=now.problem, files=tuple(sorted(names)))
    names |= _changed_by_status(packet, now)
    return Drift(branch=_branch_move(then, now), head=_head_move(then, now), files=tuple(sorted(names)))


def with_commits(drift: Drift, new: NewCommits) -> Drift:
    clean = Cleaner()
    named = tuple(
        NamedCommit(
            one_line(clean(commit.author, _AUTHOR_CHARS)), one_line(clean(commit.subject, _SUBJECT_CHARS))
        )
        for commit in new.commits[:_COMMITS_NAMED]
    )
    return replace(drift, commits=named, has_more_commits=new.has_more or len(new.commits) > len(named))


def _branch_move(then: RepoState, now: Repo) -> Move | None:
    move = Move(then.branch or "HEAD", now.branch or "HEAD")
    return None if move.old == move.new else move


def _head_move(then: RepoState, now: Repo) -> Move | None:
    old = then.head or "-"
    new = now.head or "-"
    return None if new.startswith(old) else Move(old, new[:SHORT_HASH])


def _altered_files(packet: Packet, fingerprints: Mapping[str, str], root: Path) -> Iterator[str]:
    for name, was in (packet.fingerprints or {}).items():
        if fingerprints[name] != was:
            path = Path(name)
            yield path.relative_to(root).as_posix() if path.is_relative_to(root) else name


def _changed_by_status(packet: Packet, now: Repo) -> set[str]:
    """With no fingerprints, a file that git has stopped listing is all there is to go by."""
    then = packet.repo
    if then.changed_files_total not in (None, len(then.changed_files)):  # the list was cut short
        return set()
    listed = {change.path for change in then.changed_files}
    clean = Cleaner()  # as the packet's names were
    current = {clean(change.path) for change in now.changes}
    return current ^ listed if packet.fingerprints is None else current - listed
