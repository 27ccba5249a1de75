"""What a packet is built from."""

from dataclasses import dataclass, field
from datetime import tzinfo
from pathlib import Path

from hermes_common.base.errors import UserError
from hermes_common.base.git import Repo
from hermes_common.base.redact import has_private_key

from ..evidence.documents import TaskNotes
from ..evidence.record import SessionRecord
from ..evidence.todos import TodoList
from .model import Carried

MAX_STATED_CHARS = 200_000
_NO_REPO = Repo(problem="no project")


@dataclass(frozen=True, kw_only=True)
class StatedValues:
    """What the caller typed. It wins over the evidence."""

    goal: str = ""
    next_task: str = ""
    in_progress: str = ""
    verified: tuple[str, ...] = ()
    failing: tuple[str, ...] = ()
    not_run: tuple[str, ...] = ()
    completed: tuple[str, ...] = ()
    blockers: tuple[str, ...] = ()
    do_not_touch: tuple[str, ...] = ()
    focus: str = ""  # free words that steer the brief
    by_agent: bool = False  # through a tool, so a check that it calls verified is only a claim

    def __post_init__(self) -> None:
        if len(self.text) > MAX_STATED_CHARS:
            raise UserError(
                f"The typed values are over the limit of {MAX_STATED_CHARS:,} characters. Shorten them."
            )

    @property
    def text(self) -> str:
        lists = (self.verified, self.failing, self.not_run, self.completed, self.blockers, self.do_not_touch)
        return "\n".join(
            [self.goal, self.focus, self.next_task, self.in_progress, *("\n".join(items) for items in lists)]
        )

    @property
    def holds_private_key(self) -> bool:
        return has_private_key(self.text)


@dataclass(frozen=True, kw_only=True)
class GatheredEvidence:
    record: SessionRecord | None = None
    inherited: Carried = field(default_factory=Carried)  # from the packet that the conversation received
    project: Path | None = None
    repo: Repo = _NO_REPO
    notes: TaskNotes = field(default_factory=TaskNotes)
    from_file: bool = False
    agent: str = ""  # the name of the other agent whose file that is
    zone: tzinfo | None = None  # of the person whose conversation it is

    @property
    def todos(self) -> TodoList:
        """The session's own, or those handed to it if it has kept no list."""
        if self.record and not self.record.todos.is_empty:
            return self.record.todos
        return self.inherited.todos
