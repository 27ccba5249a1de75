"""Keeping the two clocks, and deciding when a turn gets a note."""

import time

from hermes_common.caller import Caller
from hermes_common.clock import PAUSE, bursts
from hermes_common.errors import UserError
from hermes_common.history.database import History
from hermes_common.history.model import Session
from hermes_common.host import runtime
from hermes_common.host.turns import Turn
from hermes_common.profile import Profile
from hermes_common.toollog.steps import read_steps

from . import past
from .gap import Gap
from .greetings import greeting, greeting_language
from .journal import Journal, Standing
from .live_checks import live_checks
from .memory import Memory
from .note import Previous, Situation, compose, scheduled_note
from .settings import Settings
from .workspace import Workspace


def turn_started(profile: Profile[Settings], turn: Turn) -> str | None:
    settings, now = profile.settings, turn.started_at
    if turn.starter == "cron" and settings.inject_into_prompt:
        return scheduled_note(now, profile.zone)
    if turn.starter != "person":
        return None
    journal, memory = Journal(profile.store), Memory(profile.store, settings.memory_key_prefix, turn.person)
    standing, timestamps = journal.standing(turn.session_id), memory.timestamps()
    spoke, moved = float(max(timestamps or (0,))), standing.moved_at if standing else 0.0
    if timestamps is None or (standing is None and not turn.first):
        spoke, moved = _from_history(profile, turn, None if timestamps is None else spoke, moved)
    # Our record keeps whole seconds, so "exactly 4 hours" is judged in whole seconds too.
    person = Gap(int(spoke), int(now), profile.zone)
    conversation = None if turn.first else Gap(int(moved or spoke), int(now), profile.zone)
    stranger = not (
        turn.is_local or turn.sender_id or spoke
    )  # as on the API server: we can't tell who is new
    note = ""
    if (conversation or person).worth_a_note and not stranger:
        situation = Situation(person.label(settings), person, conversation)
        memory.record_check(situation.label, person.seconds / 3600, now)
        note = compose(_in_detail(profile, turn, situation)) if settings.inject_into_prompt else ""
    elif standing and standing.held and settings.inject_into_prompt:
        note = standing.note
    if note:
        journal.save(turn.session_id, Standing(now, note, turn.has_image))
    _record(profile, turn, now, is_message=True)
    return note or None


def turn_ended(profile: Profile[Settings], turn: Turn) -> None:
    """The gap runs from here, so that a long run by the agent is no absence."""
    if turn.starter == "person":
        _record(profile, turn, time.time(), is_message=False)
    if turn.starter in ("person", "notice") and _watches_files(profile):
        with profile.history() as history:
            since, began = "timestamp >= ? AND role != 'user'", turn.started_at - 1
            used_tools = "SELECT 1 FROM messages WHERE session_id = ? AND timestamp >= ? AND role = 'tool'"
            if not (turn.first or history.value(used_tools, turn.session_id, began)):
                return
            session, messages = (
                history.session(turn.session_id),
                list(history.messages(turn.session_id, since, began)),
            )
        if session:
            steps = read_steps(messages, session.cwd or turn.folder)
            Workspace(profile.store, session.id).after_turn(steps, session.cwd, turn.started_at)


def _record(profile: Profile[Settings], turn: Turn, now: float, *, is_message: bool) -> None:
    store = profile.store
    with store.write():
        Journal(store).exchange(turn.person, turn.session_id, turn.started_at, now)
        if profile.settings.auto_record_on_message:
            memory = Memory(store, profile.settings.memory_key_prefix, turn.person)
            (memory.record_message if is_message else memory.record_activity)(now)


def _watches_files(profile: Profile[Settings]) -> bool:
    return profile.settings.inject_into_prompt and not runtime.has_remote_terminal(profile.config)


def _caller(turn: Turn, session: Session | None) -> Caller:
    if session:
        return Caller.of(session, turn.sender_id)
    return Caller(
        "" if turn.is_local else turn.platform, turn.sender_id, private=False, session_id=turn.session_id
    )


def _from_history(
    profile: Profile[Settings], turn: Turn, spoke: float | None, moved: float
) -> tuple[float, float]:
    """Whichever of the two clocks we have no record of."""
    with profile.history() as history:
        session = history.session(turn.session_id)
        if session and not moved and not turn.first:
            moved = _last_moved(profile, history, session)
        if spoke is None:
            spoke = past.last_spoke(history, _caller(turn, session))[1]
    return spoke, moved


def _last_moved(profile: Profile[Settings], history: History, session: Session) -> float:
    """A branch or a compacted continuation begins with restamped copies, so its parent's clock holds."""
    continues = session.branched or history.continued_from(session)
    parent = Journal(profile.store).standing(session.parent_id) if continues else None
    return parent.moved_at if parent else past.last_exchange(history, session)[1]


def _in_detail(profile: Profile[Settings], turn: Turn, situation: Situation) -> Situation:
    if language := profile.settings.language:
        situation = situation._replace(
            greeting=greeting(situation.person, situation.label, greeting_language(language))
        )
    try:
        with profile.history() as history:
            session = history.session(turn.session_id)
            if turn.first:
                last = past.previous_session(history, _caller(turn, session))
                standing = Journal(profile.store).standing(last.id) if last else None
                at = standing.moved_at if standing else history.last_message_at(last.id) if last else 0
                return situation._replace(previous=Previous(last.id, last.title or "", at) if last else None)
            conversation = history.conversation(session) if session else None
    except UserError as error:  # the gap alone is still worth telling
        profile.report(error)
        return situation
    if conversation is None or situation.conversation is None:
        return situation
    cwd = conversation.session.cwd or turn.folder
    steps, gap = read_steps(conversation.messages, cwd), situation.conversation
    recorded = Journal(profile.store).of_sessions((*conversation.lineage, turn.session_id))
    earlier = [span for span in conversation.exchanges() if not recorded or span[1] < recorded[0][0]]
    situation = situation._replace(
        live_checks=[(text, at) for text, at in live_checks(steps) if Gap(at, gap.now).seconds >= PAUSE],
        active=bursts([*earlier, *recorded]),
        requests=conversation.said("person"),
        cwd=cwd,
    )
    if _watches_files(profile) and gap.last:
        changes = Workspace(profile.store, turn.session_id).changes(steps, gap.last)
        changes = changes._replace(restarted=gap.last < (runtime.booted_at() or 0) <= gap.now)
        situation = situation._replace(changes=changes)
    return situation
