"""Previewing better titles, then writing exactly those."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from urllib.parse import quote

from hermes_common.base.text import count
from hermes_common.conversation.caller import Caller
from hermes_common.profile.profile import Profile

from ..settings import Settings
from ..storage.proposals import Proposal, Proposals
from ..storage.reviews import Reviews
from ..storage.titles import TitleStore
from ..titles import judge
from ..titles.ownership import Origin, SessionTitle, Suggestion
from ..titles.phrase import from_phrases
from ..titles.unique import placeholder
from .applying import write_proposal
from .asking import ModelUse, TitleAsker
from .checking import FaultyTitle, Findings, SparedTitle, check_titles
from .filters import NO_FILTER, Filter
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
    run = _AuditRun(profile, caller, scope, use, Proposals(profile.store, caller, "audit"))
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
    return _AuditRun(profile, caller, scope, use, proposals).fill_review()


class _AuditRun:
    def __init__(
        self,
        profile: Profile[Settings],
        caller: Caller,
        scope: AuditScope,
        use: ModelUse,
        proposals: Proposals,
    ) -> None:
        self._profile = profile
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
        proposals = [saved.proposals[session_id] for session_id in ids if session_id in saved.proposals]
        if _WITH_UNKNOWN in saved.scope:
            return _Preview(proposals)
        unknown = [title for title in self.checked if title.origin is Origin.UNKNOWN]
        return _Preview(proposals, self._check(unknown).spared)

    def new_preview(self) -> _Preview:
        found = self._check(self.checked)
        asker = TitleAsker(self._profile, self._use, needed=bool(found.faulty))
        proposals = list(self._as_written(asker.each(found.faulty, lambda item: self._propose(item, asker))))
        self._show([proposal.session_id for proposal in proposals])
        return _Preview(proposals, found.spared, asker.warnings())

    def fill_review(self) -> AuditTally:
        found = self._check(self.checked)
        asker = TitleAsker(self._profile, self._use, needed=bool(found.faulty))
        if self._use.may_go_on():
            ids = [item.title.session.id for item in found.faulty]
            self._show(ids)  # an earlier run's proposals stay until this one replaces them
            asker.each(found.faulty, lambda item: self._propose(item, asker))
            self._show([proposal.session_id for proposal in self._as_written(self._proposals.shown(ids))])
        return AuditTally(
            checked=found.checked,
            skipped=len(found.spared),
            skipped_with_faults=sum(1 for title in found.spared if title.reason),
            warnings=asker.warnings(),
        )

    def apply(self, proposals: Sequence[Proposal]) -> list[Retitling]:
        changes = []
        if proposals:
            batch = self._titles.ledger.open_batch(self._caller, "audit")
            for proposal in proposals:
                if written := write_proposal(self._profile, proposal, batch):
                    changes.append(_retitling(proposal, written))
                self._proposals.drop(proposal.session_id)
            self._titles.ledger.close_batch(batch)
        if self.checked:
            self._proposals.end_preview()
        return changes

    def _check(self, titles: Sequence[SessionTitle]) -> Findings:
        return check_titles(self._titles, titles, self._use, include_unknown=self._scope.include_unknown)

    def _show(self, session_ids: Sequence[str]) -> None:
        if self.checked:
            self._proposals.save_preview(_scope_words(self._scope), session_ids)

    def _propose(self, faulty: FaultyTitle, asker: TitleAsker) -> Proposal:
        session = faulty.title.session
        basis = asker.basis(faulty.title)
        saved = self._proposals.get(session.id, basis)
        if saved and not (asker.has_model and saved.new and saved.origin is Origin.PHRASE):
            return saved
        better = self._better(faulty, asker)
        proposal = Proposal(
            session_id=session.id,
            basis=basis,
            old=session.title,
            new=better.title if better else None,
            origin=better.origin if better else faulty.title.origin,
            reason=faulty.reason,
        )
        self._proposals.put(proposal)
        return proposal

    def _better(self, faulty: FaultyTitle, asker: TitleAsker) -> Suggestion | None:
        title = faulty.title
        exchanges = self._titles.exchanges(title.session)
        if judge.is_junk(faulty.reason):
            return asker.ask_or_phrase(exchanges) or placeholder(title.session, self._profile.zone)
        suggestion = asker.ask(exchanges, title.text if title.origin.settled else "")
        if faulty.reason not in (judge.MISFIT, judge.PROVISIONAL):
            return suggestion or from_phrases(exchanges)
        if suggestion and not title.origin.settled:
            return suggestion
        if not asker.has_model and faulty.reason == judge.MISFIT:
            suggestion = from_phrases(exchanges)
        return suggestion if suggestion and judge.is_better(suggestion.title, title.text, exchanges) else None

    def _as_written(self, proposals: Sequence[Proposal]) -> Iterator[Proposal]:
        """Those that change a title, each made unique as it will be when written."""
        titles = {title.session.id: title for title in self.checked}
        previewed: set[str] = set()
        for proposal in proposals:
            if not proposal.new:
                continue
            current = titles[proposal.session_id]
            unique = replace(proposal, new=self._titles.preview(current.session, proposal.new, previewed))
            if unique != proposal:
                self._proposals.put(unique)
            if unique.new and unique.new != current.text:
                yield unique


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
