"""What delivery may need to know about a turn. Each is looked up only if it is asked for."""

from functools import cached_property

from hermes_common.conversation.caller import Caller
from hermes_common.conversation.messages import Session
from hermes_common.conversation.turn import Turn
from hermes_common.profile.profile import Profile
from hermes_common.profile.switches import is_on

from ..settings import Settings
from ..storage.deliveries import Delivery


class TurnFacts:
    def __init__(self, profile: Profile[Settings], turn: Turn) -> None:
        self.profile = profile
        self.turn = turn

    @cached_property
    def session(self) -> Session | None:
        with self.profile.history() as history:
            return history.session(self.turn.session_id)

    @cached_property
    def compaction(self) -> str:
        """The mark of the last one, or ""."""
        if not self.turn.may_be_compacted:
            return ""
        with self.profile.history() as history:
            session = history.session(self.turn.session_id)
            return history.compaction_mark(session) if session else ""

    @cached_property
    def caller(self) -> Caller:
        turn = self.turn
        if turn.is_local:  # a terminal's session may be stored under another source
            return Caller(session_id=turn.session_id)
        if self.session:
            return turn.acting_for(Caller.of(self.session, turn.sender_id))
        return Caller(turn.platform, turn.sender_id, private=False, session_id=turn.session_id)

    @cached_property
    def is_on(self) -> bool:
        return is_on(self.profile.store, self.caller.chat)

    def is_for_sender(self, delivery: Delivery) -> bool:
        """The members of a thread may share one session."""
        return delivery.person == self.turn.person or not self.turn.sender_id
