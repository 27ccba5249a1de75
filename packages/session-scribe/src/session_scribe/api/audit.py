"""Previewing better titles, then writing exactly those."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from urllib.parse import quote

from hermes_common.base.redact import scrub
from hermes_common.conversation.caller import Caller
from hermes_common.profile.profile import Profile

from ..settings import Settings
from ..storage.proposals import Proposal, Proposals
from ..storage.titles import TitleStore
from ..titles import judge
from ..titles.ownership import Origin, SessionTitle, Suggestion
from ..titles.phrase import from_phrases
from ..titles.unique import placeholder, variants
from .asking import ModelUse, TitleAsker
from .filters import NO_FILTER, Filter
from .renaming import Retitling
from .sessions import visible_titles

_WITH_UNKNOWN = "unknown"  # in a stored preview's scope


@dataclass(frozen=True, kw_only=True)
class AuditScope:
    include_unknown: bool = False  # also titles that a person may have set
    limit: int | None = None  # only this many of the newest sessions
    only: Filter = NO_FILTER


@dataclass(frozen=True)
class SparedTitle:
    """One of unknown origin, which was left alone."""

    id: str
    title: str
    reason: str  # what is wrong with it; empty if it fits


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


@dataclass(frozen=True)
class _FaultyTitle:
    title: SessionTitle
    reason: str


def audit_titles(
    profile: Profile[Settings], caller: Caller, scope: AuditScope, use: ModelUse, *, apply: bool = False
) -> Audited:
    """With `apply`, it writes the last preview, and works one out only if none has this scope."""
    run = _AuditRun(profile, caller, scope)
    saved = run.saved_preview() if apply else None
    preview = saved or run.new_preview(use)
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


class _AuditRun:
    def __init__(self, profile: Profile[Settings], caller: Caller, scope: AuditScope) -> None:
        self._profile = profile
        self._caller = caller
        self._scope = scope
        self._titles = TitleStore(profile)
        self._proposals = Proposals(profile.store, caller, "audit")
        self.checked = visible_titles(profile, caller, limit=scope.limit, only=scope.only)

    def saved_preview(self) -> _Preview | None:
        """An option that the preview didn't have asks for something else."""
        saved = self._proposals.preview()
        if saved is None or not saved.scope.issuperset(_scope_words(self._scope)):
            return None
        ids = [title.session.id for title in self.checked]
        proposals = [saved.proposals[session_id] for session_id in ids if session_id in saved.proposals]
        return _Preview(proposals, () if _WITH_UNKNOWN in saved.scope else self._spared())

    def new_preview(self, use: ModelUse) -> _Preview:
        include_unknown = self._scope.include_unknown
        faulty = []
        for title in self.checked:
            may_change = title.origin.replaceable_on_request if include_unknown else title.origin.replaceable
            if may_change and (reason := self._fault(title)):
                faulty.append(_FaultyTitle(title, reason))
        asker = TitleAsker(self._profile, use, needed=bool(faulty))
        proposals = list(self._as_written(asker.each(faulty, lambda item: self._propose(item, asker))))
        if self.checked:
            ids = [proposal.session_id for proposal in proposals]
            self._proposals.save_preview(_scope_words(self._scope), ids)
        return _Preview(proposals, () if include_unknown else self._spared(), asker.warnings())

    def apply(self, proposals: Sequence[Proposal]) -> list[Retitling]:
        changes = []
        if proposals:
            batch = self._titles.ledger.open_batch(self._caller, "audit")
            for proposal in proposals:
                if written := self._write(proposal, batch):
                    changes.append(_retitling(proposal, written))
                self._proposals.drop(proposal.session_id)
            self._titles.ledger.close_batch(batch)
        if self.checked:
            self._proposals.end_preview()
        return changes

    def _fault(self, title: SessionTitle) -> str:
        return judge.fault(title, self._titles.exchanges(title.session))

    def _spared(self) -> tuple[SparedTitle, ...]:
        unknown = [title for title in self.checked if title.origin is Origin.UNKNOWN]
        return tuple(
            SparedTitle(title.session.id, scrub(title.text), self._fault(title)) for title in unknown
        )

    def _propose(self, faulty: _FaultyTitle, asker: TitleAsker) -> Proposal:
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

    def _better(self, faulty: _FaultyTitle, asker: TitleAsker) -> Suggestion | None:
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

    def _write(self, proposal: Proposal, batch: int) -> str | None:
        """A title of unknown origin is in the preview only if the user asked for that."""
        current = self._titles.read(proposal.session_id)
        if (
            current is None
            or current.session.title != proposal.old
            or not current.origin.replaceable_on_request
        ):
            return None
        options = variants(proposal.new or "", current.session, (), self._profile.zone)
        return self._titles.write_first_free(current, options, proposal.origin, batch)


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
