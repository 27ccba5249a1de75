"""What a brief is made of. The fields' names are JSON keys, in packets and in our database."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

FindingKind = Literal["goal", "rule", "open", "plan", "decision", "fact", "dead_end", "next_step", "todo"]
# person: typed as a command's value. agent: passed to a tool, or put on its to-do list.
Proposer = Literal["person", "model", "agent", "pattern"]
# Only `in_force` is ever presented as binding. `possible` is a guess, or something later may have ended it.
FindingStatus = Literal["in_force", "ended", "possible"]


@dataclass(frozen=True, kw_only=True)
class Dated:
    text: str
    at: str | None = None  # ISO 8601, in the time zone of the conversation's person
    session_id: str = ""

    @property
    def date(self) -> str:
        return (self.at or "")[: len("YYYY-MM-DD")]

    @property
    def moment(self) -> float:
        """0 where the source has no times."""
        try:
            return datetime.fromisoformat(self.at or "").timestamp()
        except (ValueError, OverflowError, OSError):
            return 0.0


@dataclass(frozen=True, kw_only=True)
class Quote(Dated):
    """One message of a chain of sessions."""

    message_id: int = 0
    # task: set by a scheduled job. remark: the agent, between its calls. plan: one that the user approved.
    speaker: Literal["user", "task", "answer", "remark", "plan"] = "user"
    answers: str = ""  # what the agent had asked, where this means nothing without it
    attachments: tuple[str, ...] = ()
    in_doubt: bool = False  # it may be the end of an attached file
    led_to: Literal["talk", "work", "handoff"] = "talk"

    @property
    def is_request(self) -> bool:
        return self.speaker in ("user", "task")

    @property
    def can_bind(self) -> bool:
        return self.speaker == "user" and not self.in_doubt


@dataclass(frozen=True, kw_only=True)
class Ending(Dated):
    """`text` is the user's words that ended a finding. It is empty for `rules drop`."""

    message_id: int = 0

    @property
    def by_command(self) -> bool:
        return not self.text


@dataclass(frozen=True, kw_only=True)
class Finding(Dated):
    """The defaults are those of a rule in a packet of schema 0.2.0."""

    kind: FindingKind = "rule"
    by: Proposer = "pattern"
    status: FindingStatus = "possible"
    message_ids: tuple[int, ...] = ()  # those that it cites, in the session `session_id`
    scope: str = ""  # of a rule: the user's words on where or how long it holds
    is_boundary: bool = False  # a rule that was typed as something to leave alone
    waiting_for: Literal["user", "agent", ""] = ""  # of an open item
    ending: Ending | None = None
    weight: float = 0.0  # of a pattern's guess

    @property
    def in_force(self) -> bool:
        return self.status == "in_force"


@dataclass(frozen=True, kw_only=True)
class DroppedFinding:
    kind: str
    text: str
    reason: str


@dataclass(frozen=True, kw_only=True)
class Reading:
    """What the model has made of the first `count` quotes of a thread."""

    count: int = 0
    digest: str = ""  # of those quotes
    findings: tuple[Finding, ...] = ()
    dropped: tuple[DroppedFinding, ...] = ()
    language: str = ""
    focus: str = ""


def flat(text: str) -> str:
    """For comparing: with case, spacing and the shape of apostrophes evened out."""
    return " ".join(text.casefold().replace("’", "'").split())
