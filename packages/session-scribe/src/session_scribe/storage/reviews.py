"""An audit's preview, with what the person decided about each proposal."""

from dataclasses import dataclass
from typing import Literal

from hermes_common.base.records import from_json
from hermes_common.base.store import Store, placeholders
from hermes_common.conversation.caller import Caller

from .ledger import actor_key
from .proposals import Proposal

Verdict = Literal["undecided", "accepted", "rejected", "edited"]

# Accepting or rejecting is about one wording, and lapses if a later audit proposes another. An edit stays.
_ROWS = """(
    SELECT proposals.*, COALESCE(verdict, 'undecided') AS verdict, COALESCE(title, new) AS title
    FROM proposals LEFT JOIN verdicts
        ON verdicts.actor = proposals.actor AND verdicts.session_id = proposals.session_id
        AND (verdict = 'edited' OR title = new)
    WHERE proposals.actor = ? AND kind = 'audit' AND shown AND new IS NOT NULL AND new IS NOT old)"""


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

    def page(self, *, limit: int, offset: int) -> list[ReviewedProposal]:
        return self._select("ORDER BY session_id DESC LIMIT ? OFFSET ?", limit, offset)

    def get(self, session_id: str) -> ReviewedProposal | None:
        return next(iter(self._select("WHERE session_id = ?", session_id)), None)

    def with_verdict(self, *verdicts: Verdict) -> list[ReviewedProposal]:
        return self._select(
            f"WHERE verdict IN ({placeholders(verdicts)}) ORDER BY session_id DESC", *verdicts
        )

    def counts(self) -> VerdictCounts:
        with self._store.read() as db:
            rows = db.execute(f"SELECT verdict, COUNT(*) FROM {_ROWS} GROUP BY verdict", [self._actor])
            return VerdictCounts(**dict(rows.fetchall()))

    def decide(self, session_id: str, verdict: Verdict, title: str) -> None:
        with self._store.write() as db:
            db.execute("REPLACE INTO verdicts VALUES (?, ?, ?, ?)", (self._actor, session_id, verdict, title))

    def change_all(self, before: Verdict, after: Verdict) -> None:
        sql = f"REPLACE INTO verdicts SELECT actor, session_id, ?, new FROM {_ROWS} WHERE verdict = ?"
        with self._store.write() as db:
            db.execute(sql, (after, self._actor, before))

    def forget(self, session_id: str) -> None:
        with self._store.write() as db:
            db.execute("DELETE FROM verdicts WHERE actor = ? AND session_id = ?", (self._actor, session_id))

    def _select(self, clauses: str, *values: object) -> list[ReviewedProposal]:
        with self._store.read() as db:
            rows = db.execute(f"SELECT * FROM {_ROWS} {clauses}", (self._actor, *values)).fetchall()
        return [from_json(ReviewedProposal, dict(row)) for row in rows]
