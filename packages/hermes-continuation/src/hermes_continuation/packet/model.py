"""What a packet holds. The fields' names are its JSON keys, which `packet.schema.json` describes.

A field with a default may be missing from a stored packet.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..brief.finding import Dated, DroppedFinding, Finding, FindingKind, Quote
from ..evidence.todos import TodoList

SCHEMA_VERSION = "0.3.0"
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
    agent: str = ""  # its name, if the session was read from another agent's file


@dataclass(frozen=True, kw_only=True)
class Brief:
    """All of the brief but its rules."""

    findings: tuple[Finding, ...] = ()
    dropped: tuple[DroppedFinding, ...] = ()
    language: str = ""
    focus: str = ""  # what the user typed after `create`
    unread: int = 0  # how many of the last requests no model has read
    agent_said: tuple[str, ...] = ()  # those of the task state's values that are only the agent's word
    key: str = ""  # what the conversation's findings are stored under


@dataclass(frozen=True, kw_only=True)
class DeadEnd(Dated):
    by: str = ""  # user, agent or model


@dataclass(frozen=True, kw_only=True)
class AttachedFile:
    name: str
    description: str = ""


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
    user_spoke_last: bool = False  # so `last_answer` is no answer to their latest message
    open_turn: tuple[str, ...] = ()  # what the agent had done in a turn that it didn't finish
    earlier_answers: tuple[Dated, ...] = ()
    user_words: tuple[Quote, ...] = ()
    user_words_omitted: int = 0
    rules: tuple[Finding, ...] = ()
    brief: Brief | None = None  # None before version 0.3.0
    attachments: tuple[AttachedFile, ...] = ()
    todos: TodoList = field(default_factory=TodoList)
    files_changed: tuple[ChangedFile, ...] = ()
    changed_since_commit: tuple[str, ...] = ()  # by the tool record, for when git can't be asked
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

    def findings(self, kind: FindingKind) -> list[Finding]:
        """Those that haven't ended."""
        found = self.rules if kind == "rule" else self.brief.findings if self.brief else ()
        return [finding for finding in found if finding.kind == kind and finding.status != "ended"]

    @property
    def rules_in_force(self) -> list[Finding]:
        return [rule for rule in self.rules if rule.in_force]


@dataclass(frozen=True, kw_only=True)
class Carried:
    """What the next packet in a chain inherits. Stored as JSON under these names."""

    findings: tuple[Finding, ...] = ()
    words: tuple[Quote, ...] = ()  # the requests that no model has read yet
    language: str = ""
    known_blockers: tuple[str, ...] = ()
    completed_work: tuple[str, ...] = ()
    do_not_touch: tuple[str, ...] = ()  # only those that are the agent's word; a person's are rules
    agent_said: tuple[str, ...] = ()
    session_ids: tuple[str, ...] = ()
    project: str = ""  # the folder in which the work happened
    skills: tuple[str, ...] = ()
    actions: tuple[MadeOrSent, ...] = ()
    attachments: tuple[AttachedFile, ...] = ()
    todos: TodoList = field(default_factory=TodoList)
    files_changed: tuple[ChangedFile, ...] = ()
    verification: Verification = field(default_factory=Verification)
    checks: tuple[Check, ...] = ()
