"""The sessions that carried earlier work on, by a packet or by `resume`."""

from collections.abc import Sequence
from functools import cached_property

from hermes_common.base.errors import UserError
from hermes_common.conversation.caller import Caller
from hermes_common.conversation.messages import Session
from hermes_common.profile.profile import Profile
from hermes_common.sources.hermes.history import History

from ..evidence.record import SessionRecord, resumes
from ..settings import Settings
from ..storage.packet_index import IndexedPacket, PacketIndex
from .chain import carried_in
from .earlier import EarlierWork, own_work
from .gather import packet_inherited

_SEARCHED_ROWS = 20_000


class Successors:
    """Only the caller's own sessions are given, and never the present one."""

    def __init__(self, profile: Profile[Settings], history: History, caller: Caller) -> None:
        self._profile = profile
        self._history = history
        self._caller = caller
        self._forerunners: dict[str, set[str]] = {}

    @cached_property
    def works(self) -> Sequence[EarlierWork]:
        """The last active first."""
        return own_work(self._history, self._caller)

    def newest_in_chain(self, work: EarlierWork) -> EarlierWork:
        """That may be `work` itself, if the user went back to it."""
        successor = self.last_active(work.id)
        return successor if successor and successor.at > work.at else work

    def last_active(self, session_id: str) -> EarlierWork | None:
        """Of those that took up this session's work, directly or through others."""
        source = self._history.session(session_id)
        ids = self._part_ids(source) if source else [session_id]
        if not any(row.session_id in ids for row in self._packets):
            return None
        began_at = self._history.lineage(source)[0].started_at if source else 0
        for work in self.works:
            if work.at < began_at:
                break
            if work.session and work.id not in ids and self._forerunners_of(work.session).intersection(ids):
                return work
        return None

    @cached_property
    def _packets(self) -> list[IndexedPacket]:
        try:
            return PacketIndex(self._profile.store).visible(self._caller)
        except UserError:  # with a damaged database of ours, Hermes' sessions are still there
            return []

    def _part_ids(self, session: Session) -> list[str]:
        return [part.id for part in self._history.lineage(session)]

    def _forerunners_of(self, session: Session) -> set[str]:
        if session.id not in self._forerunners:
            row = self._latest_link(session)
            self._forerunners[session.id] = {row.session_id, *carried_in(row).session_ids} if row else set()
        return self._forerunners[session.id]

    def _latest_link(self, session: Session) -> IndexedPacket | None:
        """The packet that it inherits from or, as for a pasted prompt, one that was made of it."""
        ids = self._part_ids(session)
        if self._called_resume(session):
            record = SessionRecord(self._history.conversation(session))
            return packet_inherited(self._profile, self._caller, record)
        received = PacketIndex(self._profile.store).inherited(ids, [], self._caller)
        return received or next((row for row in self._packets if row.session_id in ids), None)

    def _called_resume(self, session: Session) -> bool:
        """This spares reading the whole of each session."""
        parts = self._history.lineage(session)
        return any(resumes(step) for part in parts for step in self._history.last_calls(part, _SEARCHED_ROWS))
