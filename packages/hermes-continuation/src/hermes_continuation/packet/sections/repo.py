"""The state of the repository."""

from hermes_common.base.git import UncommittedFile

from ..cleaner import Cleaner
from ..inputs import GatheredEvidence
from ..model import GitChange, RepoState

SHORT_HASH = 7
_MOST_CHANGES = 500


def repo_state(found: GatheredEvidence, clean: Cleaner) -> RepoState:
    repo = found.repo
    changes = repo.changes[:_MOST_CHANGES]
    return RepoState(
        path=str(found.project or ""),
        git_available=not repo.problem,
        branch=repo.branch and clean(repo.branch),
        head=repo.head and repo.head[:SHORT_HASH],
        status_short="\n".join(_status_line(change, clean) for change in changes),
        changed_files=tuple(
            GitChange(path=clean(change.path), status=change.code.strip()) for change in changes
        ),
        changed_files_total=len(repo.changes),
        operation=repo.operation or None,
        problem=clean(repo.problem) or None,
    )


def _status_line(change: UncommittedFile, clean: Cleaner) -> str:
    if change.renamed_from:
        return f"{change.code} {clean(change.renamed_from)} -> {clean(change.path)}"
    return f"{change.code} {clean(change.path)}"
