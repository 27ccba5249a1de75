"""What the model is shown of the tool record: the agent's open to-dos, and how the work ended."""

from datetime import tzinfo

from hermes_common.base.excerpt import line_excerpt
from hermes_common.conversation.file_uses import file_uses
from hermes_common.conversation.steps import Shell, Step, TodoUpdate

from ..evidence.record import SessionRecord
from ..evidence.todos import TodoList
from .finding import Finding
from .thread import Clean, time_text

TODO_CHARS = 400
_MOST_TODOS = 40
_MOST_CALLS = 15
_MOST_CHECKS = 6
_CALL_CHARS = 160


def open_todos(record: SessionRecord, todos: TodoList, zone: tzinfo | None, clean: Clean) -> list[Finding]:
    """Each is dated by the list's last update."""
    updates = [step for step in record.steps if isinstance(step.deed, TodoUpdate) and not step.subagent]
    at = time_text(updates[-1].at, zone) if updates and updates[-1].at else None
    cited = tuple(step.message_id for step in updates[-1:])
    return [
        Finding(
            text=clean(text, TODO_CHARS),
            kind="todo",
            by="agent",
            status="in_force",
            at=at,
            session_id=record.session_id,
            message_ids=cited,
        )
        for text in (*todos.in_progress, *todos.pending)[:_MOST_TODOS]
    ]


def end_of_work(record: SessionRecord) -> list[str]:
    """The calls since the user last spoke, and the checks as they stand. No tool's output is in it."""
    requests = [message.id for message in record.conversation.messages if message.kind in ("person", "task")]
    calls = [step for step in record.work_steps if requests and step.message_id > requests[-1] and step.tool]
    lines = [f"Call in the last turn, {step.state}: {_subject(step)}" for step in calls[-_MOST_CALLS:]]
    for run in record.checks[-_MOST_CHECKS:]:
        lines.append(f"Check, {run.status}: {line_excerpt(run.command.typed, _CALL_CHARS)}")
    return lines


def _subject(step: Step) -> str:
    if isinstance(step.deed, Shell):
        return line_excerpt(step.deed.line, _CALL_CHARS)
    files = ", ".join(f"{use.action} {use.path}" for use in file_uses(step))
    return line_excerpt(files or step.tool, _CALL_CHARS)
