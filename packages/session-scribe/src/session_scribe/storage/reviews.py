"""What audits have proposed, with what the person decided about each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from hermes_common.base.records import from_json
from hermes_common.base.store import Store
from hermes_common.conversation.caller import Caller

from .ledger import actor_key
from .proposals import Proposal, Proposals

Verdict = Literal["undecided", "accepted", "rejected", "edited"]

# A verdict is about replacing one title, and lapses with it. Accepting or rejecting is also about one
# wording, and lapses if a later audit proposes another.
_ROWS = """(
    SELECT proposals.*, COALESCE(verdict, 'undecided') AS verdict, COALESCE(title, new) AS title
    FROM proposals LEFT JOIN verdicts
        ON verdicts.actor = proposals.actor AND verdicts.session_id = proposals.session_id
        AND verdicts.old IS proposals.old AND (verdict = 'edited' OR title = new)
    WHERE proposals.actor = ? AND kind = 'review'
        AND (verdict = 'edited' OR (new IS NOT NULL AND new IS NOT proposals.old)))"""


@dataclass(frozen=True, kw_only=True)
class ReviewedProposal(Proposal):
    verdict: Verdict
    title: str  # the person's edit, or else the proposed one


@dataclass(frozen=True, kw_only=True)
class VerdictCounts:
    undecided: int = 0
    accepted: int = 0
    rejected: int = 0
    edited: int = 0

    @property
    def total(self) -> int:
        return self.undecided + self.accepted + self.rejected + self.edited


class Reviews:
    """One person's. Rows come by falling session id, which for Hermes' own ids is the latest first."""

    def __init__(self, store: Store, caller: Caller) -> None:
        self._store = store
        self._actor = actor_key(caller)
        self._proposals = Proposals(store, caller, "review")

    def page(self, *, limit: int, offset: int) -> list[ReviewedProposal]:
        return self._select("ORDER BY session_id DESC LIMIT ? OFFSET ?", limit, offset)

    def all(self) -> list[ReviewedProposal]:
        return self._select("ORDER BY session_id DESC")

    def get(self, session_id: str) -> ReviewedProposal | None:
        return next(iter(self._select("WHERE session_id = ?", session_id)), None)

    def with_verdict(self, verdict: Verdict) -> list[ReviewedProposal]:
        return self._select("WHERE verdict = ? ORDER BY session_id DESC", verdict)

    def counts(self) -> VerdictCounts:
        with self._store.read() as db:
            rows = db.execute(f"SELECT verdict, COUNT(*) FROM {_ROWS} GROUP BY verdict", [self._actor])
            return VerdictCounts(**dict(rows.fetchall()))

    def overrules(self, proposal: Proposal) -> bool:
        """Whether the person edited that session's title, or rejected this wording or the listed one."""
        sql = """SELECT 1 FROM verdicts WHERE actor = :actor AND session_id = :session_id AND old IS :old
            AND (verdict = 'edited' OR (verdict = 'rejected' AND title IN (:new, (
                SELECT new FROM proposals
                WHERE actor = :actor AND kind = 'review' AND session_id = :session_id))))"""
        with self._store.read() as db:
            return db.execute(sql, {**vars(proposal), "actor": self._actor}).fetchone() is not None

    def decide(self, row: ReviewedProposal, verdict: Verdict, title: str) -> None:
        values = (self._actor, row.session_id, row.old, verdict, title)
        with self._store.write() as db:
            db.execute("REPLACE INTO verdicts VALUES (?, ?, ?, ?, ?)", values)

    def decide_each(self, rows: Sequence[ReviewedProposal], verdict: Verdict) -> None:
        """One that has changed since it was read is passed over."""
        with self._store.write():
            for row in rows:
                if self.get(row.session_id) == row:
                    self.decide(row, verdict, row.title)

    def remove(self, session_id: str) -> None:
        with self._store.write() as db:
            self._proposals.drop(session_id)
            db.execute("DELETE FROM verdicts WHERE actor = ? AND session_id = ?", (self._actor, session_id))

    def set_aside(self, proposal: Proposal, batch: int) -> None:
        """It was written in that batch. It leaves the list, and is kept with any edit for `put_back`."""
        sql = """REPLACE INTO applied_proposals
            VALUES (:batch, :session_id, :actor, :old, :new, :origin, :reason, :edit)"""
        with self._store.write() as db:
            row = self.get(proposal.session_id)
            edit = row.title if row and row.verdict == "edited" else None
            db.execute(sql, {**vars(proposal), "batch": batch, "actor": self._actor, "edit": edit})
            self.remove(proposal.session_id)

    def _select(self, clauses: str, *values: object) -> list[ReviewedProposal]:
        with self._store.read() as db:
            rows = db.execute(f"SELECT * FROM {_ROWS} {clauses}", (self._actor, *values)).fetchall()
        return [from_json(ReviewedProposal, dict(row)) for row in rows]


def put_back(store: Store, batch: int, session_id: str) -> None:
    """An undone proposal is listed again, undecided or with its edit.

    It has no basis, so the next audit works it out afresh.
    """
    undone = "FROM applied_proposals WHERE batch = ? AND session_id = ?"
    statements = (
        f"""REPLACE INTO proposals
            SELECT actor, 'review', session_id, '', old, new, origin, reason, 0 {undone}""",
        f"DELETE FROM verdicts WHERE (actor, session_id) IN (SELECT actor, session_id {undone})",
        f"INSERT INTO verdicts SELECT actor, session_id, old, 'edited', edit {undone} AND edit IS NOT NULL",
        f"DELETE {undone}",
    )
    with store.write() as db:
        for statement in statements:
            db.execute(statement, (batch, session_id))
