"""Titles that were worked out but not yet written. They let a batch resume, and a preview be applied."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from hermes_common.base.store import Store
from hermes_common.conversation.caller import Caller

from ..titles.ownership import Origin
from .ledger import BatchKind, actor_key

# In place of a session id, it marks that there is a preview, even one with no change in it.
# That row's basis is the preview's scope.
_WHOLE_PREVIEW = ""
_OURS = "actor = ? AND kind = ?"
_BATCH_SIZE = 100


@dataclass(frozen=True, kw_only=True)
class Proposal:
    session_id: str
    basis: str  # what it was worked out from; it is stale when this differs
    old: str | None
    new: str | None  # None when the title stays
    origin: Origin
    reason: str = ""


@dataclass(frozen=True, kw_only=True)
class _ProposalRow(Proposal):
    actor: str
    kind: str
    shown: bool = False


@dataclass(frozen=True)
class SavedPreview:
    scope: frozenset[str]  # the options that it was made with
    proposals: dict[str, Proposal]  # by session id


class Proposals:
    """One person's, for one command. With `shown_at_once`, each joins the preview as it is stored."""

    def __init__(self, store: Store, caller: Caller, kind: BatchKind, *, shown_at_once: bool = False) -> None:
        self._store = store
        self._actor = actor_key(caller)
        self._kind = kind
        self._shown_at_once = shown_at_once
        self._batch: dict[str, Proposal] | None = None  # by session id

    def get(self, session_id: str, basis: str) -> Proposal | None:
        found = self._select("session_id = ? AND basis = ?", session_id, basis)
        return found[0] if found else None

    def put(self, proposal: Proposal) -> None:
        if self._batch is None:
            self._insert([proposal])
            return
        self._batch[proposal.session_id] = proposal
        if len(self._batch) >= _BATCH_SIZE:
            self._insert(list(self._batch.values()))
            self._batch.clear()

    @contextmanager
    def in_batches(self) -> Iterator[None]:
        """For one thread, and proposals that are quick to make again: a kill loses the last batch."""
        batch: dict[str, Proposal] = {}
        self._batch = batch
        try:
            yield
        finally:
            self._batch = None
            if batch:
                self._insert(list(batch.values()))

    def drop(self, session_id: str) -> None:
        with self._store.write() as db:
            sql = f"DELETE FROM proposals WHERE {_OURS} AND session_id = ?"
            db.execute(sql, (self._actor, self._kind, session_id))

    def save_preview(self, scope: Sequence[str], session_ids: Sequence[str]) -> None:
        """The proposals for these sessions, and no others, are now the preview."""
        mark = Proposal(
            session_id=_WHOLE_PREVIEW, basis=" ".join(scope), old=None, new=None, origin=Origin.NONE
        )
        with self._store.write() as db:
            self.put(mark)
            db.execute(f"UPDATE proposals SET shown = 0 WHERE {_OURS}", (self._actor, self._kind))
            db.executemany(
                f"UPDATE proposals SET shown = 1 WHERE {_OURS} AND session_id = ?",
                [(self._actor, self._kind, session_id) for session_id in (_WHOLE_PREVIEW, *session_ids)],
            )

    def preview(self) -> SavedPreview | None:
        shown = {proposal.session_id: proposal for proposal in self._select("shown")}
        mark = shown.pop(_WHOLE_PREVIEW, None)
        return SavedPreview(frozenset(mark.basis.split()), shown) if mark else None

    def shown(self, session_ids: Sequence[str]) -> list[Proposal]:
        """The preview's proposals for these sessions, in their order."""
        found = {proposal.session_id: proposal for proposal in self._select("shown")}
        return [found[session_id] for session_id in session_ids if session_id in found]

    def end_preview(self) -> None:
        self.drop(_WHOLE_PREVIEW)

    def _insert(self, proposals: Sequence[Proposal]) -> None:
        with self._store.write():
            for proposal in proposals:
                row = _ProposalRow(
                    **vars(proposal), actor=self._actor, kind=self._kind, shown=self._shown_at_once
                )
                self._store.insert("proposals", row, replace=True)

    def _select(self, where: str, *values: str) -> list[Proposal]:
        return self._store.select(
            Proposal, "proposals", where=f"{_OURS} AND {where}", values=[self._actor, self._kind, *values]
        )
