"""Deciding on proposals, applying them, and undoing that."""

from collections.abc import Sequence
from dataclasses import dataclass

from hermes_common.dashboard.route import Nothing, Visit

from ..api import review
from ..api.applying import apply_review
from ..api.audit_job import require_no_job
from ..api.renaming import Retitling, undo_batch
from ..api.review import BulkAcceptance, ReviewPage
from ..api.threads import rename_threads
from ..settings import Settings
from ..storage.reviews import Verdict, VerdictCounts


@dataclass(frozen=True)
class ReviewQuery:
    page: int = 1


@dataclass(frozen=True)
class Decision:
    session_id: str
    verdict: Verdict
    title: str = ""  # as typed for an edit, and as seen for accepting or rejecting


@dataclass(frozen=True)
class UndoRequest:
    batch: int


@dataclass(frozen=True, kw_only=True)
class Applied:
    written: int
    overtaken: list[Retitling]
    refused: list[Retitling]
    threads: int  # topics and threads, which keep their names


@dataclass(frozen=True, kw_only=True)
class Reverted:
    restored: int
    kept: list[Retitling]


def page(visit: Visit[Settings], asked: ReviewQuery) -> ReviewPage:
    return review.review_page(visit.profile, visit.caller, asked.page)


def decide(visit: Visit[Settings], asked: Decision) -> VerdictCounts:
    return review.decide(visit.profile, visit.caller, asked.session_id, asked.verdict, asked.title)


def accept_undecided(visit: Visit[Settings], _: Nothing) -> BulkAcceptance:
    return review.accept_undecided(visit.profile, visit.caller)


def clear_accepted(visit: Visit[Settings], _: Nothing) -> VerdictCounts:
    return review.clear_accepted(visit.profile, visit.caller)


def apply(visit: Visit[Settings], _: Nothing) -> Applied:
    require_no_job(visit.profile)
    done = apply_review(visit.profile, visit.caller)
    threads = rename_threads(visit.profile, {change.id: change.new for change in done.written}, None)
    return Applied(
        written=len(done.written),
        overtaken=_masked(done.overtaken),
        refused=_masked(done.refused),
        threads=len(threads),
    )


def undo(visit: Visit[Settings], asked: UndoRequest) -> Reverted:
    require_no_job(visit.profile)
    undone = undo_batch(visit.profile, visit.caller, asked.batch)
    return Reverted(restored=len(undone.restored), kept=_masked(undone.kept))


def _masked(changes: Sequence[Retitling]) -> list[Retitling]:
    return [change.masked() for change in changes]
