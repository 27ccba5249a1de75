"""The start and the end of each turn."""

from hermes_common.conversation.turn import Turn
from hermes_common.hermes import runtime
from hermes_common.profile.profile import Profile

from ..settings import Settings


def turn_started(profile: Profile[Settings], turn: Turn) -> str | None:
    from ..api import turns

    return turns.begin(profile, turn, booted_at=runtime.booted_at).note or None


def turn_ended(profile: Profile[Settings], turn: Turn) -> None:
    from ..api import turns

    turns.end(profile, turn)
