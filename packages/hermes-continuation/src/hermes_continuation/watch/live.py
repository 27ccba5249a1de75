"""Notices in the conversation, and to a report group after gateway turns."""

from collections.abc import Mapping
from typing import Any

from hermes_common import git
from hermes_common.caller import Caller
from hermes_common.history.database import History
from hermes_common.history.model import Session
from hermes_common.host import notices
from hermes_common.host.turns import Turn
from hermes_common.host.wiring import Host
from hermes_common.language import hermes_language
from hermes_common.profile import Profile

from ..evidence.record import Record
from ..messages import Line, joined
from ..packet.index import Index
from ..settings import Settings
from ..sources import project_of
from . import advisory, gate, log
from .state import Mutes, Tallies, Tally

_SILENT_REPLIES = ("[SILENT]", "SILENT", "NO_REPLY", "NO REPLY")  # the agent chose not to answer


class LiveWatch:
    def __init__(self, host: Host[Settings]) -> None:
        self._host = host
        self._offered: dict[tuple[object, str], tuple[str, int]] = {}

    def reply_ready(self, profile: Profile[Settings], event: Mapping[str, Any]) -> str | None:
        """Hermes has stored the reply by now, so what is added here never reaches the model."""
        turn, reply = self._host.turns.find(str(profile.home), event), str(event.get("response_text") or "")
        route = notices.route(self._host.ctx, turn) if turn and profile.settings.advisory.enabled else None
        due = (
            _due_notice(profile, turn)
            if turn and route and reply.strip().upper() not in _SILENT_REPLIES
            else None
        )
        if not (turn and due):
            return None
        if route == "aside":
            notices.show_aside(self._host.ctx, due[0])
            return None
        self._offered[profile.home, turn.session_id] = due
        return f"{reply}\n\n{due[0]}"

    def has_offer(self) -> bool:
        return bool(self._offered)

    def reply_final(self, profile: Profile[Settings], event: Mapping[str, Any]) -> None:
        """Only the first plugin to change a reply gets its way. If that wasn't us, try the next turn."""
        session_id = str(event.get("session_id") or "")
        offered = self._offered.pop((profile.home, session_id), None)
        if offered and offered[0] not in str(event.get("assistant_response")):
            Tallies(profile.store).update(session_id, shown=offered[1])

    def turn_ended(self, profile: Profile[Settings], turn: Turn) -> None:
        limits = profile.settings.auto_watch
        if limits.enabled and limits.deliver and turn.starter == "person" and not turn.is_local:
            self._host.later((profile.home, turn.session_id), lambda p: _report(p, turn))


def _due_notice(profile: Profile[Settings], turn: Turn) -> tuple[str, int] | None:
    """The notice, now marked as shown, and the level that had been shown before."""
    limits, tallies = profile.settings.advisory, Tallies(profile.store)
    with profile.history() as history:
        session = history.session(turn.session_id)
        if session is None:
            return None
        tally = _tally(history, tallies, session)
        messages, calls = (
            session.message_count + tally.extra_messages,
            session.tool_call_count + tally.extra_calls,
        )
        level = advisory.level(advisory.Metrics(messages, calls, compactions=tally.compactions), limits)
        if level <= tally.shown or Mutes(profile.store).is_muted(Caller.of(session)):
            return None
        record = Record(history.conversation(session))
    metrics = advisory.measure(record)
    level = advisory.level(metrics, limits)
    if level <= tally.shown:
        return None
    if Index(profile.store).last_for(session.id) >= turn.started_at:  # the agent has just made one
        outcome = "handed off"
    else:
        outcome = (
            "wait" if advisory.should_wait(metrics, tally.held_turns, tally.held_done, limits) else "notify"
        )
    if outcome == "wait":
        tallies.update(session.id, held_turns=tally.held_turns + 1, held_done=metrics.todos_done)
    else:
        tallies.update(session.id, shown=level, held_turns=0)
    name, trigger = advisory.LEVEL_NAMES[level], "cli" if turn.is_local else "gateway"
    log.record(
        profile.home, "advisory", name, metrics, len(record.changed_files), trigger, session.id, outcome
    )
    return (_text(profile, advisory.notice(metrics, limits)), tally.shown) if outcome == "notify" else None


def _tally(history: History, tallies: Tallies, session: Session) -> Tally:
    """The whole session is read only when it has been compacted since the last turn."""
    tally, mark = tallies.get(session.id), history.compaction_mark(session)
    if mark == tally.mark:
        return tally
    conversation = history.conversation(session)
    return tallies.update(
        session.id,
        mark=mark,
        extra_messages=len(conversation.messages) - session.message_count,
        extra_calls=sum(len(message.calls) for message in conversation.messages) - session.tool_call_count,
        compactions=conversation.compactions,
        shown=max([tally.shown, *(tallies.get(earlier).shown for earlier in conversation.lineage)]),
    )


def _report(profile: Profile[Settings], turn: Turn) -> None:
    target = profile.settings.auto_watch.deliver
    with profile.history() as history:
        session = history.session(turn.session_id)
        if session is None or not session.chat_id or Mutes(profile.store).is_muted(Caller.of(session)):
            return
        platform, chat = notices.resolve_target(target)
        if platform == session.source and f"{chat}:".startswith(f"{session.chat_id}:"):
            return
        record = Record(history.conversation(session))
    project = project_of(record, profile, None)
    subject = str(project or Caller.of(session).chat)
    if notice := gate.evaluate(
        profile, subject, record, git.read_repo(project) if project else None, "gateway"
    ):
        try:
            notices.send(target, _text(profile, notice))
        except Exception:
            gate.forget(profile, subject)
            raise


def _text(profile: Profile[Settings], lines: list[Line]) -> str:
    return joined(lines, hermes_language(profile.config))
