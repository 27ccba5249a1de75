"""What a packet holds. The fields' names are its JSON keys, which `packet.schema.json` describes.

A field with a default may be missing from a stored packet.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..evidence.todos import TodoList

SCHEMA_VERSION = "0.2.0"
SOURCE = "hermes-handoff"


@dataclass(frozen=True, kw_only=True)
class GitChange:
    path: str
    status: str


@dataclass(frozen=True, kw_only=True)
class RepoState:
    path: str  # empty for a conversation with no project
    git_available: bool
    branch: str | None
    head: str | None
    status_short: str
    changed_files: tuple[GitChange, ...]
    changed_files_total: int | None = None
    operation: str | None = None
    problem: str | None = None


@dataclass(frozen=True, kw_only=True)
class TaskState:
    completed_work: tuple[str, ...] = ()
    in_progress: str = ""
    known_blockers: tuple[str, ...] = ()
    do_not_touch: tuple[str, ...] = ()
    next_recommended_task: str = ""


@dataclass(frozen=True, kw_only=True)
class Verification:
    verified_gates: tuple[str, ...] = ()
    failing_gates: tuple[str, ...] = ()
    not_run_gates: tuple[str, ...] = ()
    stated: tuple[str, ...] = ()  # those of `verified_gates` that rest on a person's word


@dataclass(frozen=True, kw_only=True)
class Check:
    command: str
    folder: str = ""
    status: str  # a CheckStatus
    detail: str = ""
    calls_since: int = 0  # the agent's tool calls, across handoffs
    inherited: bool = False


@dataclass(frozen=True, kw_only=True)
class SentSubagent:
    goal: str
    state: str  # running, finished, failed or stopped


@dataclass(frozen=True, kw_only=True)
class Job:
    command: str
    handle: str
    state: str  # running, finished, failed or stopped
    exit_code: int | None


@dataclass(frozen=True, kw_only=True)
class Safety:
    redaction_count: int = 0
    blocked: bool = False
    blocked_reason: None = None


@dataclass(frozen=True, kw_only=True)
class SummaryStatus:
    """How the model call went."""

    status: str = ""  # off, written or failed
    reason: str | None = None
    dropped: int = 0


@dataclass(frozen=True, kw_only=True)
class SourceSession:
    id: str = ""
    title: str | None = None
    source: str = ""
    earlier_ids: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Quote:
    text: str
    at: str | None = None  # ISO 8601, in Hermes' time zone
    session_id: str = ""

    @property
    def date(self) -> str:
        return (self.at or "")[: len("YYYY-MM-DD")]


@dataclass(frozen=True, kw_only=True)
class Rule(Quote):
    weight: float


@dataclass(frozen=True, kw_only=True)
class DeadEnd(Quote):
    by: str = ""  # user, agent or model


@dataclass(frozen=True, kw_only=True)
class ChangedFile:
    path: str
    action: str  # written or removed


@dataclass(frozen=True, kw_only=True)
class MadeOrSent:
    kind: str
    text: str


@dataclass(frozen=True, kw_only=True)
class Consulted:
    files: tuple[str, ...] = ()
    urls: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class UnsupportedClaim:
    claim: str
    reason: str


@dataclass(frozen=True, kw_only=True)
class Packet:
    schema_version: str
    created_at: str  # ISO 8601, in UTC
    source: str
    packet_id: str = ""
    current_goal: str
    repo: RepoState
    task_state: TaskState
    verification: Verification
    summary: SummaryStatus = field(default_factory=SummaryStatus)
    session: SourceSession | None = None
    earlier_goals: tuple[str, ...] = ()
    latest_request: Quote | None = None
    last_answer: str | None = None
    earlier_answers: tuple[Quote, ...] = ()
    user_words: tuple[Quote, ...] = ()
    user_words_omitted: int = 0
    rules: tuple[Rule, ...] = ()
    todos: TodoList = field(default_factory=TodoList)
    files_changed: tuple[ChangedFile, ...] = ()
    actions: tuple[MadeOrSent, ...] = ()
    checks: tuple[Check, ...] = ()
    subagents: tuple[SentSubagent, ...] = ()
    jobs: tuple[Job, ...] = ()
    consulted: Consulted = field(default_factory=Consulted)
    skills: tuple[str, ...] = ()
    unsupported_claims: tuple[UnsupportedClaim, ...] = ()
    dead_ends: tuple[DeadEnd, ...] = ()
    decisions: tuple[str, ...] = ()
    safety: Safety
    resume_prompt: str
    fingerprints: Mapping[str, str] | None = None  # by path. None in version 0.1.0

    @property
    def session_id(self) -> str:
        return self.session.id if self.session else ""


@dataclass(frozen=True, kw_only=True)
class Carried:
    """What the next packet in a chain inherits. Stored as JSON under these names."""

    goal: str = ""
    rules: tuple[Rule, ...] = ()
    do_not_touch: tuple[str, ...] = ()
    session_ids: tuple[str, ...] = ()
    dead_ends: tuple[DeadEnd, ...] = ()
    decisions: tuple[str, ...] = ()
    skills: tuple[str, ...] = ()
    actions: tuple[MadeOrSent, ...] = ()
    todos: TodoList = field(default_factory=TodoList)
    files_changed: tuple[ChangedFile, ...] = ()
    verification: Verification = field(default_factory=Verification)
    checks: tuple[Check, ...] = ()
