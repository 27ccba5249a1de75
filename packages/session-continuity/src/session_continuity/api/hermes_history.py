"""What Hermes' history says about a person, where our own record says nothing."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from hermes_common.base.clock import Period
from hermes_common.conversation.caller import Caller
from hermes_common.conversation.messages import Conversation, Message, Session
from hermes_common.conversation.turn import Turn
from hermes_common.sources.hermes.history import History

_SESSIONS_READ = 20
_TAIL_ROWS = 300
_STARTING_SECONDS = 120  # from sending a message to its turn, while Hermes builds the agent
_COPYING_SECONDS = 2  # a new branch has been given its copies of the parent's messages by then


@dataclass(frozen=True)
class ExchangeTimes:
    """Zeros where there was no exchange."""

    began: float = 0.0
    ended: float = 0.0


def speaker(turn: Turn, session: Session | None) -> Caller:
    """Who started the turn. `session` is None while Hermes has no row of it."""
    if session:
        return turn.acting_for(Caller.of(session, turn.sender_id))
    platform = "" if turn.is_local else turn.platform
    return Caller(platform, turn.sender_id, private=False, session_id=turn.session_id)


def last_spoke(history: History, caller: Caller, turn: Turn | None = None) -> ExchangeTimes:
    """The person's last exchange, anywhere in the profile, before `turn`."""
    latest = ExchangeTimes()
    for session in islice(_recent(history, caller), _SESSIONS_READ):
        if history.last_message_at(session.id) <= latest.ended:
            break
        exchange = last_exchange(history, session, turn)
        if exchange.ended > latest.ended:
            latest = exchange
    return latest


def last_exchange(history: History, session: Session, turn: Turn | None = None) -> ExchangeTimes:
    """Compaction restamps rows, so a compacted session is read whole to find the originals."""
    spans = []
    if not history.has_copies(session):
        spans = _exchanges(_before(turn, history.tail(session, _TAIL_ROWS)))
    if not spans:
        spans = _exchanges(_before(turn, history.conversation(session, tools=False)))
    if not spans:
        return ExchangeTimes()
    began, ended = spans[-1]
    only_copies = session.branched and began - session.started_at < _COPYING_SECONDS
    parent = history.session(session.parent_id) if only_copies else None
    if parent and parent.started_at < session.started_at:
        return last_exchange(history, parent)
    return ExchangeTimes(began, ended)


def _before(turn: Turn | None, conversation: Conversation) -> Conversation:
    """From 0.22 the TUI and Desktop store a message as it is sent, before its turn begins."""
    if turn is None or turn.session_id != conversation.session.id or not conversation.messages:
        return conversation
    last = conversation.messages[-1]
    is_the_turns_own = last.kind == "person" and turn.started_at - last.at < _STARTING_SECONDS
    return replace(conversation, messages=conversation.messages[:-1]) if is_the_turns_own else conversation


def _exchanges(conversation: Conversation) -> list[Period]:
    """Hermes stores the turn with which it recovers a session as an empty message of the person's."""
    messages = [
        replace(message, kind="machine") if _is_empty(message) else message
        for message in conversation.messages
    ]
    return list(replace(conversation, messages=messages).exchanges())


def _is_empty(message: Message) -> bool:
    return message.kind == "person" and not (
        message.text or message.attachments or message.skill or message.quoted
    )


def _recent(history: History, caller: Caller) -> Iterator[Session]:
    return (session for session in history.recent(of=caller) if session.by_person)
