"""A note in a group. The person's clock moves in their private chats too, so the chat's own stands in."""

from dataclasses import replace

from hermes_common.base.errors import UserError
from hermes_common.conversation.turn import Turn
from hermes_common.profile.profile import Profile

from ..absence.note_facts import NoteFacts
from ..settings import Settings
from . import earlier_sessions, hermes_history


def is_in_group(profile: Profile[Settings], turn: Turn) -> bool:
    """Any chat that isn't known to be private. Someone with no id has no clock beyond the session."""
    if turn.is_local or not turn.sender_id:
        return False
    try:
        with profile.history() as history:
            return not hermes_history.speaker(turn, history.session(turn.session_id)).private
    except UserError as error:
        profile.report(error)
        return True


def for_group(profile: Profile[Settings], turn: Turn, facts: NoteFacts, *, moved_at: float) -> NoteFacts:
    """`moved_at` is when this conversation last moved, or 0."""
    gap = replace(facts.person, last=int(moved_at or _previous_ended(profile, turn)))
    conversation = None if turn.first else gap
    label = gap.label(profile.settings)
    return replace(facts, label=label, person=gap, conversation=conversation, in_group=True)


def _previous_ended(profile: Profile[Settings], turn: Turn) -> float:
    try:
        with profile.history() as history:
            earlier = earlier_sessions.in_same_place(profile, history, turn)
    except UserError as error:  # the date and time are still worth telling
        profile.report(error)
        return 0.0
    return earlier[0].last_at if earlier else 0.0
