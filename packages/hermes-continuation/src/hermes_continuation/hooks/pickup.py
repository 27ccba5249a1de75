"""The start of a turn: context for the model, which is followed up when the reply comes."""

from collections import deque
from pathlib import Path
from typing import TYPE_CHECKING

from hermes_common.app.host import Host
from hermes_common.conversation.turn import Turn
from hermes_common.profile.profile import Profile

from ..settings import Settings
from .compaction import start_reading

if TYPE_CHECKING:
    from ..api.pickup import Pickup
    from ..api.pickup_text import DeliveryText

_MOST_LEFT_SESSIONS = 200


class Pickups:
    def __init__(self, host: Host[Settings]) -> None:
        self._host = host
        self._under_way: dict[tuple[Path, str], Pickup] = {}  # by home and session
        self._left_sessions: deque[str] = deque(maxlen=_MOST_LEFT_SESSIONS)

    def context_for_turn(self, profile: Profile[Settings], turn: Turn) -> str | None:
        from ..api.pickup import pick_up

        if turn.starter != "person":
            return None
        self._under_way.pop((profile.home, turn.session_id), None)
        start = pick_up(profile, turn, self._left_sessions)
        if start.wants_reading:
            start_reading(self._host, profile, turn)
        if start.pickup is None:
            return None
        self._under_way[profile.home, turn.session_id] = start.pickup
        content = start.pickup.content
        if content.drift is None:
            return content.prompt
        from ..wording import with_changes

        return with_changes(content.prompt, content.drift)

    def turn_answered(self, profile: Profile[Settings], turn: Turn) -> str:
        """The line that tells the person that a packet came with this turn, or ""."""
        if turn.starter != "person":
            return ""
        pickup = self._under_way.pop((profile.home, turn.session_id), None)
        if pickup is None or pickup.may_be_dropped:
            return ""
        from ..api.receipt import confirm

        confirm(profile, pickup.delivery)
        is_news = pickup.delivery.kind == "packet" and not pickup.delivery.losses
        return _arrival_line(pickup.content, profile.locale) if is_news else ""

    def session_closed(self, profile: Profile[Settings], session_id: str) -> None:
        from ..api.receipt import release_packets

        if session_id:
            self._left_sessions.append(session_id)
            self._under_way.pop((profile.home, session_id), None)
            release_packets(profile, session_id)


def _arrival_line(content: "DeliveryText", locale: str) -> str:
    """It has none of the packet's text: the gateway uploads any file that a reply names."""
    from ..phrases import phrases_in

    say = phrases_in(locale).arrival
    return say.loaded if content.drift is None or content.drift.is_empty else say.changed
