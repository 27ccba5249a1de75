"""Gathering what a note can say beyond the gap itself."""

from collections.abc import Callable
from dataclasses import replace

from hermes_common.base.clock import Period, bursts
from hermes_common.base.errors import UserError
from hermes_common.conversation.messages import Conversation
from hermes_common.conversation.turn import Turn
from hermes_common.profile.profile import Profile

from ..absence.greeting import greeting
from ..absence.note import NoteFacts, PreviousSession
from ..absence.stale import stale_looks
from ..locales import phrases_in
from ..settings import Settings
from ..storage import active_spans, conversation_clocks
from . import hermes_history, watching

BootTime = Callable[[], float | None]  # when the machine started, if that is known


def in_detail(profile: Profile[Settings], turn: Turn, facts: NoteFacts, booted_at: BootTime) -> NoteFacts:
    if profile.settings.language:
        phrases = phrases_in(profile.settings.language)
        facts = replace(facts, greeting=greeting(facts.person, facts.label, phrases))
    gap = facts.conversation
    try:
        if gap is None:
            return replace(facts, previous=_previous_session(profile, turn))
        conversation = _conversation(profile, turn)
    except UserError as error:  # the gap alone is still worth telling
        profile.report(error)
        return facts
    if conversation is None:
        return facts
    facts = replace(
        facts,
        stale=stale_looks(conversation.steps, gap.now),
        active=_active_spans(profile, conversation),
        requests=conversation.said("person"),
        cwd=conversation.session.cwd,
    )
    if not (gap.last and watching.is_on(profile)):
        return facts
    return replace(
        facts,
        changes=watching.take_changes(profile, conversation, since=gap.last),
        restarted=gap.last < (booted_at() or 0) <= gap.now,
    )


def _previous_session(profile: Profile[Settings], turn: Turn) -> PreviousSession | None:
    with profile.history() as history:
        caller = hermes_history.speaker(turn, history.session(turn.session_id))
        session = hermes_history.previous_session(history, caller)
        if session is None:
            return None
        clock = conversation_clocks.load(profile.store, session.id)
        last_at = clock.moved_at if clock else history.last_message_at(session.id)
    return PreviousSession(session.id, session.title or "", last_at)


def _conversation(profile: Profile[Settings], turn: Turn) -> Conversation | None:
    with profile.history() as history:
        session = history.session(turn.session_id)
        return history.conversation(watching.with_folder(session, turn)) if session else None


def _active_spans(profile: Profile[Settings], conversation: Conversation) -> list[Period]:
    """Hermes' history stands in for the time before our own record begins."""
    recorded = active_spans.of_sessions(profile.store, (*conversation.lineage, conversation.session.id))
    record_began = min((span.began for span in recorded), default=float("inf"))
    earlier = [exchange for exchange in conversation.exchanges() if exchange.ended < record_began]
    return bursts([*earlier, *recorded])
