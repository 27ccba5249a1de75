"""Titles that were worked out but not yet written. They let a batch resume, and a preview be applied."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from hermes_common.base.store import Store
from hermes_common.conversation.caller import Caller

from ..titles.ownership import Origin
from .ledger import actor_key

# Every audit works in "review", which the dashboard lists. "audit" is a copy of what the command showed.
ProposalKind = Literal["retitle", "scan", "review", "audit"]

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
    shown: bool


class Proposals:
    """One person's, of one kind."""

    def __init__(self, store: Store, caller: Caller, kind: ProposalKind) -> None:
        self._store = store
        self._actor = actor_key(caller)
        self._kind = kind
        self._batch: dict[str, Proposal] | None = None  # by session id

    def get(self, session_id: str, basis: str) -> Proposal | None:
        where = f"{_OURS} AND session_id = ? AND basis = ?"
        values = [self._actor, self._kind, session_id, basis]
        found = self._store.select(Proposal, "proposals", where=where, values=values)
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

    def replace_all(self, proposals: Sequence[Proposal]) -> None:
        with self._store.write() as db:
            db.execute(f"DELETE FROM proposals WHERE {_OURS}", (self._actor, self._kind))
            self._insert(proposals)

    def by_session(self) -> dict[str, Proposal]:
        found = self._store.select(Proposal, "proposals", where=_OURS, values=[self._actor, self._kind])
        return {proposal.session_id: proposal for proposal in found}

    def _insert(self, proposals: Sequence[Proposal]) -> None:
        with self._store.write():
            for proposal in proposals:
                row = _ProposalRow(
                    **vars(proposal), actor=self._actor, kind=self._kind, shown=self._kind == "audit"
                )
                self._store.insert("proposals", row, replace=True)
