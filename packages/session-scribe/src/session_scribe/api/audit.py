"""Previewing better titles, then writing exactly those."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from urllib.parse import quote

from hermes_common.base.text import count
from hermes_common.conversation.caller import Caller
from hermes_common.profile.profile import Profile
from hermes_common.sources.hermes.history import History

from ..settings import Settings
from ..storage.proposals import Proposal, Proposals
from ..storage.reviews import Reviews
from ..storage.talk import TalkReader
from ..storage.titles import TitleStore
from ..titles.ownership import Origin
from .applying import write_proposal
from .asking import ModelUse, TitleAsker
from .checking import SparedTitle, TitleCheck
from .filters import NO_FILTER, Filter
from .proposing import Proposer
from .renaming import Retitling
from .sessions import visible_titles

_WITH_UNKNOWN = "unknown"  # in a stored preview's scope


@dataclass(frozen=True, kw_only=True)
class AuditScope:
    include_unknown: bool = False  # also titles that a person may have set
    limit: int | None = None  # only this many of the newest sessions
    only: Filter = NO_FILTER


@dataclass(frozen=True, kw_only=True)
class Audited:
    changes: tuple[Retitling, ...]
    applied: bool
    checked: int
    overtaken: int = 0  # previewed, but changed since and so not written
    unknown_origin: tuple[SparedTitle, ...]
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class _Preview:
    proposals: Sequence[Proposal]
    spared: tuple[SparedTitle, ...] = ()
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class AuditTally:
    checked: int
    skipped: int  # titles of unknown origin
    skipped_with_faults: int
    warnings: tuple[str, ...]


def audit_titles(
    profile: Profile[Settings], caller: Caller, scope: AuditScope, use: ModelUse, *, apply: bool = False
) -> Audited:
    """With `apply`, it writes the last preview, and works one out only if none has this scope."""
    proposals = Proposals(profile.store, caller, "audit")
    with profile.history() as history:
        run = _AuditRun(profile, history, caller, scope, use, proposals)
        saved = run.saved_preview() if apply else None
        preview = _without_overruled(saved or run.new_preview(), Reviews(profile.store, caller))
        if apply:
            changes = run.apply(preview.proposals)
        else:
            changes = [_retitling(proposal, proposal.new) for proposal in preview.proposals]
    return Audited(
        changes=tuple(changes),
        applied=apply,
        checked=len(run.checked),
        overtaken=len(preview.proposals) - len(changes),
        unknown_origin=preview.spared,
        warnings=preview.warnings,
    )


def audit_for_review(
    profile: Profile[Settings], caller: Caller, scope: AuditScope, use: ModelUse
) -> AuditTally:
    """Each proposal can be reviewed as soon as it is made, so a stop, a failure or a kill hides none."""
    proposals = Proposals(profile.store, caller, "audit", shown_at_once=True)
    with profile.history() as history:
        return _AuditRun(profile, history, caller, scope, use, proposals).fill_review()


class _AuditRun:
    def __init__(
        self,
        profile: Profile[Settings],
        history: History,
        caller: Caller,
        scope: AuditScope,
        use: ModelUse,
        proposals: Proposals,
    ) -> None:
        self._profile = profile
        self._history = history
        self._reader = TalkReader(history)
        self._caller = caller
        self._scope = scope
        self._titles = TitleStore(profile)
        self._use = use
        self._proposals = proposals
        self.checked = visible_titles(profile, caller, limit=scope.limit, only=scope.only)

    def saved_preview(self) -> _Preview | None:
        """An option that the preview didn't have asks for something else."""
        saved = self._proposals.preview()
        if saved is None or not saved.scope.issuperset(_scope_words(self._scope)):
            return None
        ids = [title.session.id for title in self.checked]
        shown = [saved.proposals[session_id] for session_id in ids if session_id in saved.proposals]
        # A dashboard's audit that hasn't ended also holds those for titles that are to stay.
        proposals = [proposal for proposal in shown if proposal.new and proposal.new != proposal.old]
        if _WITH_UNKNOWN in saved.scope:
            return _Preview(proposals)
        unknown = [title for title in self.checked if title.origin is Origin.UNKNOWN]
        return _Preview(proposals, self._check().spared_among(unknown))

    def new_preview(self) -> _Preview:
        """With no model to wait for, each session is finished before the next is read."""
        check = self._check()
        later = check.faulty(self.checked)
        first = next(later, None)
        faulty = chain([first], later) if first else later
        asker = TitleAsker(self._profile, self._use, needed=first is not None)
        proposer = Proposer(self._profile, asker, self._proposals)
        made: Iterable[Proposal]
        if asker.has_model:
            made = proposer.side_by_side(list(faulty))
        else:
            made = proposer.one_by_one(faulty, self._reader)
        proposals = proposer.as_written(made, self.checked, self._reader)
        self._show([proposal.session_id for proposal in proposals])
        return _Preview(proposals, tuple(check.spared), asker.warnings())

    def fill_review(self) -> AuditTally:
        check = self._check()
        faulty = list(check.faulty(self.checked))
        asker = TitleAsker(self._profile, self._use, needed=bool(faulty))
        if self._use.may_go_on():
            ids = [item.title.session.id for item in faulty]
            self._show(ids)  # an earlier run's proposals stay until this one replaces them
            proposer = Proposer(self._profile, asker, self._proposals)
            proposer.side_by_side(faulty)
            proposals = proposer.as_written(self._proposals.shown(ids), self.checked, self._reader)
            self._show([proposal.session_id for proposal in proposals])
        return AuditTally(
            checked=check.checked,
            skipped=len(check.spared),
            skipped_with_faults=sum(1 for title in check.spared if title.reason),
            warnings=asker.warnings(),
        )

    def apply(self, proposals: Sequence[Proposal]) -> list[Retitling]:
        changes = []
        if proposals:
            batch = self._titles.ledger.open_batch(self._caller, "audit")
            for proposal in proposals:
                if written := write_proposal(self._profile, self._history, proposal, batch):
                    changes.append(_retitling(proposal, written))
                self._proposals.drop(proposal.session_id)
            self._titles.ledger.close_batch(batch)
        if self.checked:
            self._proposals.end_preview()
        return changes

    def _check(self) -> TitleCheck:
        return TitleCheck(self._reader, self._use, include_unknown=self._scope.include_unknown)

    def _show(self, session_ids: Sequence[str]) -> None:
        if self.checked:
            self._proposals.save_preview(_scope_words(self._scope), session_ids)


def _without_overruled(preview: _Preview, reviews: Reviews) -> _Preview:
    overruled = {row.session_id for row in reviews.with_verdict("rejected", "edited")}
    proposals = [proposal for proposal in preview.proposals if proposal.session_id not in overruled]
    left_out = len(preview.proposals) - len(proposals)
    if not left_out:
        return preview
    warning = f"Left out {count(left_out, 'title')} that you rejected or edited in the dashboard."
    return replace(preview, proposals=proposals, warnings=(*preview.warnings, warning))


def _scope_words(scope: AuditScope) -> list[str]:
    """As they are stored with a preview."""
    words = []
    if scope.include_unknown:
        words.append(_WITH_UNKNOWN)
    if scope.limit is not None:
        words.append(f"limit={scope.limit}")
    if scope.only.since:
        words.append(f"since={quote(scope.only.since)}")
    if scope.only.project:
        words.append(f"project={quote(scope.only.project)}")
    return words


def _retitling(proposal: Proposal, new: str | None) -> Retitling:
    return Retitling(proposal.session_id, proposal.old, new, proposal.reason)
