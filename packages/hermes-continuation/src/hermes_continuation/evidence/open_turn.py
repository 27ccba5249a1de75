"""The last turn, where the session stops before the agent has answered."""

from dataclasses import dataclass

from hermes_common.conversation.file_uses import file_uses
from hermes_common.conversation.messages import Message
from hermes_common.conversation.steps import Step

from .record import SessionRecord


@dataclass(frozen=True)
class OpenTurn:
    events: list[Message | Step]  # the agent's remarks and its own calls, in order
    may_have_edited: bool


def open_turn(record: SessionRecord) -> OpenTurn | None:
    """None if the last request was answered, or asked only for a handoff."""
    messages = record.conversation.messages
    request = next((message for message in reversed(messages) if message.kind in ("person", "task")), None)
    if request is None:
        return None
    later = [message for message in messages if message.id > request.id]
    steps = [step for step in record.work_steps if step.message_id > request.id]
    asked_for_handoff = not steps and any(step.message_id > request.id for step in record.steps)
    if asked_for_handoff or any(message.kind == "answer" for message in later):
        return None
    remarks = [message for message in later if message.kind == "agent" and message.text]
    calls = [step for step in steps if step.tool and not step.subagent]
    edited_tree = any(record.steps[edit.position.step].message_id > request.id for edit in record.edits[-1:])
    edited_file = any(use.action != "read" for step in steps for use in file_uses(step))
    return OpenTurn(sorted([*remarks, *calls], key=_message_of), edited_tree or edited_file)


def _message_of(event: Message | Step) -> int:
    return event.id if isinstance(event, Message) else event.message_id
