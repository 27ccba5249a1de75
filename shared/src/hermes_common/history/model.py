"""Sessions and messages."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

LOCAL_SOURCES = frozenset({"cli", "tui", "local", "desktop", "acp"})
MACHINE_SOURCES = frozenset({"cron", "subagent", "tool", "kanban", "curator", "webhook", "msgraph_webhook"})

# person: typed by someone. agent: the model, calling tools. answer: the model, replying.
# summary: left by a compaction. machine: any other row that Hermes made.
Kind = Literal["person", "agent", "answer", "tool", "summary", "machine"]


class Session(NamedTuple):
    id: str
    source: str = ""
    user_id: str = ""
    chat_id: str = ""
    chat_type: str = ""
    thread_id: str = ""
    parent_id: str = ""
    started_at: float = 0.0
    end_reason: str = ""
    message_count: int = 0  # of the live context: compaction lowers both counts
    tool_call_count: int = 0
    cwd: str = ""
    model: str = ""
    title: str | None = None
    title_source: str | None = None
    hidden: bool = False
    branched: bool = False
    delegated: bool = False

    @property
    def by_person(self) -> bool:
        return not (self.source in MACHINE_SOURCES or self.delegated or self.hidden)


class ToolCall(NamedTuple):
    id: str
    name: str
    arguments: Mapping[str, Any]


class Message(NamedTuple):
    kind: Kind
    text: str
    at: float = 0.0  # 0 when the source has no times
    calls: tuple[ToolCall, ...] = ()
    call_id: str = ""  # the call that a tool row answers
    skill: str = ""  # the skill that a person invoked with this message


class Conversation(NamedTuple):
    """All that was said, once each and in order, across compactions."""

    session: Session
    messages: Sequence[Message]
    compactions: int = 0
    lineage: tuple[str, ...] = ()  # the ids it had before, oldest first

    def said(self, *kinds: Kind) -> list[Message]:
        return [m for m in self.messages if m.kind in kinds and m.text]

    def exchanges(self) -> Iterator[tuple[float, float]]:
        """When each turn that a person started began and ended."""
        span: tuple[float, float] | None = None
        for message in self.messages:
            if message.kind in ("person", "machine"):
                if span:
                    yield span
                span = (message.at, message.at) if message.kind == "person" and message.at else None
            elif span:
                span = (span[0], max(span[1], message.at))
        if span:
            yield span
