"""Which of a repository's new commits are news to a conversation, and in what order."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from hermes_common.base.clock import PAUSE
from hermes_common.base.git import Commit
from hermes_common.conversation.steps import Script, Shell, Step

from .changes import RepoMove

_COMMITTING_VERBS = ("commit", "cherry-pick", "revert", "am")
_SHORT_ID_CHARS = 7


@dataclass(frozen=True)
class CommitNews:
    root: str
    commit: Commit


def commit_news(moves: Sequence[RepoMove], files: Collection[str], steps: Sequence[Step]) -> list[CommitNews]:
    """Those that touch `files` first, and then the newest. What the agent made in `steps` is no news."""
    committing = [step for step in steps if _may_commit(step)]
    news = [
        CommitNews(move.root, commit)
        for move in moves
        for commit in _arrivals(move)
        if not any(_made(step, commit) for step in committing)
    ]
    paths = {PurePath(path) for path in files}
    return sorted(news, key=lambda item: (not _touches(item, paths), -item.commit.committed_at))


def _arrivals(move: RepoMove) -> Iterator[Commit]:
    """Another branch's old commits aren't new just because it was checked out."""
    for commit in move.added.commits:
        if move.old.branch == move.new.branch or commit.authored_at >= int(move.since):
            yield commit


def _touches(item: CommitNews, paths: Collection[PurePath]) -> bool:
    return any(PurePath(item.root, name) in paths for name in item.commit.files)


def _may_commit(step: Step) -> bool:
    if isinstance(step.deed, Script):
        return "commit" in step.deed.code
    return any(command.git_verb in _COMMITTING_VERBS for command in step.commands)


def _made(step: Step, commit: Commit) -> bool:
    """Git prints the id of a commit that it makes, unless it is told to be quiet."""
    if f" {commit.id[:_SHORT_ID_CHARS]}" in step.output and abs(step.at - commit.committed_at) < PAUSE:
        return True
    match step.deed:
        case Shell(line=typed) | Script(code=typed) if commit.subject:
            return commit.subject in typed and abs(step.at - commit.committed_at) < PAUSE
    return False
