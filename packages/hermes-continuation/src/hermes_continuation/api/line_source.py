"""The messages or the command that one line of a packet rests on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal

from hermes_common.base.errors import UserError
from hermes_common.base.excerpt import excerpt
from hermes_common.base.text import join_lines
from hermes_common.conversation.caller import Caller
from hermes_common.conversation.messages import Conversation, Message
from hermes_common.conversation.steps import Plan, Shell, Step, TodoUpdate
from hermes_common.profile.profile import Profile
from hermes_common.sources.agents import agent_of, agent_sessions

from ..brief.finding import Dated, Finding
from ..evidence.record import SessionRecord
from ..packet.cleaner import LONGEST
from ..packet.marking import Stretch, holds, marked
from ..packet.model import Packet
from ..packet.outline import OutlineLine, outline
from ..packet.released import brought_up_to_date
from ..packet.sections.verification import STORED_COMMAND_CHARS
from ..settings import Settings
from .projects import with_folder
from .search import agent_named
from .shelf import shelved

_OUTPUT_CHARS = 4000
_MOST_SESSIONS = 10  # of a chain, searched for a command
_MOST_AGENT_SESSIONS = 30
_SAME_SECONDS = 2

# typed: it rests on no message. uncited: the packet doesn't say on which. elsewhere: another agent's session.
Lack = Literal["", "typed", "uncited", "session_gone", "elsewhere", "message_gone"]


@dataclass(frozen=True, kw_only=True)
class Passage:
    speaker: Literal["user", "agent", "task", "command"]
    at: float  # 0 where it isn't known
    stretches: list[Stretch]
    output: str = ""  # of a command
    session_id: str = ""  # empty for the packet's own copy
    agent: str = ""  # the name of the other agent whose session that is


@dataclass(frozen=True)
class LineSource:
    passages: list[Passage]
    lack: Lack = ""  # why the original can't be shown


def source_of(profile: Profile[Settings], caller: Caller, packet_id: str, line_id: str) -> LineSource:
    found = shelved(profile, caller, packet_id)
    packet = found.file.packet
    line = next((line for line in outline(packet) if line.id == line_id), None) if packet else None
    if packet is None or line is None:
        raise UserError("That line is no longer in the packet, or its file is gone. Reload the page.")
    finder = _Finder(
        profile, brought_up_to_date(packet), found.row.project if found.row else packet.repo.path
    )
    if line.finding:
        return finder.of_finding(line.finding)
    if line.part in ("check", "claim", "action", "done") and line.by != "user":
        return finder.in_record(line)
    return LineSource([], "typed" if line.by == "user" else "uncited")


@dataclass(frozen=True)
class _Finder:
    profile: Profile[Settings]
    packet: Packet
    project: str

    def of_finding(self, finding: Finding) -> LineSource:
        is_quotation = finding.kind in ("rule", "todo") or finding.by == "pattern"
        quotations = [finding.text, finding.scope] if is_quotation else []
        if finding.by == "person" or (finding.by == "agent" and not finding.message_ids):
            source = LineSource([], "typed")
        else:
            source = self._cited(finding, finding.message_ids, quotations)
        ending = finding.ending
        if ending is None or ending.by_command:
            return source
        ended = self._cited(ending, [ending.message_id], [ending.text])
        return LineSource([*source.passages, *ended.passages], source.lack or ended.lack)

    def in_record(self, line: OutlineLine) -> LineSource:
        origin = self.packet.session
        if origin is None:
            return LineSource([], "typed")
        lack: Lack = "message_gone" if line.by == "command" else "uncited"
        for session_id in [origin.id, *reversed(origin.earlier_ids)][:_MOST_SESSIONS]:
            conversation = self._conversation(session_id)
            if conversation is None:
                lack = self._why_missing(session_id)
                continue
            written_at = _written_at(self.packet)
            if earlier := [found for found in _shown_by(line, conversation) if found.at <= written_at]:
                return LineSource(earlier[-1:])
        return LineSource([], lack)

    def _cited(self, entry: Dated, message_ids: Sequence[int], quotations: Sequence[str]) -> LineSource:
        if not (message_ids or quotations):
            return LineSource([], "uncited")
        conversation = self._conversation(entry.session_id)
        if conversation is None:
            return LineSource(
                self._copies(entry, message_ids, quotations), self._why_missing(entry.session_id)
            )
        messages = _messages_meant(entry, message_ids, conversation)
        if not messages:
            return LineSource(self._copies(entry, message_ids, quotations), "message_gone")
        return LineSource([_of_message(message, conversation, quotations) for message in messages])

    def _copies(self, entry: Dated, message_ids: Sequence[int], quotations: Sequence[str]) -> list[Passage]:
        """A packet keeps the user's own messages."""
        words = [quote for quote in self.packet.user_words if quote.session_id in (entry.session_id, "")]
        cited = [quote for quote in words if quote.message_id in message_ids]
        if not message_ids:
            cited = [quote for quote in words if holds(quote.text, entry.text)][:1]
        return [
            Passage(
                speaker="user", at=quote.moment, stretches=marked(excerpt(quote.text, LONGEST), quotations)
            )
            for quote in cited
        ]

    def _conversation(self, session_id: str) -> Conversation | None:
        origin = self.packet.session
        if origin and origin.agent and origin.id == session_id:
            return self._agents_conversation(origin.agent, session_id)
        with self.profile.history() as history:
            session = history.session(session_id)
            return history.conversation(with_folder(self.profile, session)) if session else None

    def _agents_conversation(self, name: str, session_id: str) -> Conversation | None:
        agent = agent_named(name)
        if agent is None:
            return None
        sessions = islice(agent_sessions(agent, Path(self.project)), _MOST_AGENT_SESSIONS)
        return next(
            (found.conversation for found in sessions if found.conversation.session.id == session_id), None
        )

    def _why_missing(self, session_id: str) -> Lack:
        origin = self.packet.session
        return "elsewhere" if origin and origin.agent and origin.id == session_id else "session_gone"


def _messages_meant(entry: Dated, message_ids: Sequence[int], conversation: Conversation) -> list[Message]:
    """Exports and packets of schema 0.2.0 number messages their own way, so an id alone is not enough."""

    def is_of_that_time(message: Message) -> bool:
        return abs(message.at - entry.moment) < _SAME_SECONDS

    cited = [message for message in conversation.messages if message.id in message_ids]
    if any(is_of_that_time(message) and message.kind != "tool" for message in cited):
        return cited
    quoted = [
        message
        for message in conversation.said("person", "task", "answer", "agent")
        if is_of_that_time(message) and holds(excerpt(message.text, LONGEST), entry.text)
    ]
    return quoted[:1]


def _of_message(message: Message, conversation: Conversation, quotations: Sequence[str]) -> Passage:
    calls = [
        _words_of(step) for step in conversation.steps if step.message_id == message.id and not step.subagent
    ]
    skill = f"/{message.skill}" if message.skill else ""
    text = join_lines(skill, message.text, *calls, *(attached.name for attached in message.attachments))
    return Passage(
        speaker="user" if message.kind == "person" else "task" if message.kind == "task" else "agent",
        at=message.at,
        stretches=marked(excerpt(text, LONGEST), quotations),
        session_id=conversation.session.id,
        agent=_agent_name(conversation),
    )


def _words_of(step: Step) -> str:
    if isinstance(step.deed, TodoUpdate):
        return "\n".join(f"{todo.state or 'to-do'}: {todo.text or todo.id}" for todo in step.deed.items)
    return step.deed.text if isinstance(step.deed, Plan) else ""


def _shown_by(line: OutlineLine, conversation: Conversation) -> Iterator[Passage]:
    """Each run of a check, making of a commit or the like, or message with a claim or a to-do."""
    record = SessionRecord(conversation)
    if line.check:
        for run in record.runs:
            is_same = excerpt(run.command.typed, STORED_COMMAND_CHARS) == line.text
            if is_same and line.check.folder in ("", excerpt(run.command.cwd, LONGEST)):
                yield _of_step(record, run.position.step, line.text)
    elif line.part == "action":
        for effect in record.side_effects:
            if effect.kind == (line.remark or "other") and holds(excerpt(effect.text, LONGEST), line.text):
                yield _of_step(record, effect.step, line.text)
    elif line.part == "done":
        updates = [step for step in conversation.own_steps if isinstance(step.deed, TodoUpdate)]
        listing = {step.message_id for step in updates if holds(excerpt(_words_of(step), LONGEST), line.text)}
        for message in conversation.messages:
            if message.id in listing:
                yield _of_message(message, conversation, [line.text])
    else:
        for message in conversation.said("answer", "agent"):
            if holds(excerpt(message.text, LONGEST), line.text):
                yield _of_message(message, conversation, [line.text])


def _of_step(record: SessionRecord, number: int, quotation: str) -> Passage:
    step = record.steps[number]
    typed = step.deed.line if isinstance(step.deed, Shell) else " ".join([step.tool, *step.arguments])
    return Passage(
        speaker="command",
        at=step.at,
        stretches=marked(excerpt(typed, LONGEST), [quotation]),
        output=excerpt(step.output, _OUTPUT_CHARS),
        session_id=record.session_id,
        agent=_agent_name(record.conversation),
    )


def _agent_name(conversation: Conversation) -> str:
    agent = agent_of(conversation.session.source)
    return agent.name if agent else ""


def _written_at(packet: Packet) -> float:
    """A later run of the same command is not what the packet rests on."""
    return Dated(text="", at=packet.created_at).moment
