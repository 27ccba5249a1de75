"""A Markdown report of one conversation."""

from collections.abc import Iterator, Sequence
from datetime import tzinfo

from hermes_common.base.clock import active_seconds, duration, stamp
from hermes_common.base.excerpt import excerpt
from hermes_common.base.text import count, fenced, markdown_text
from hermes_common.conversation.file_uses import file_uses
from hermes_common.conversation.messages import Conversation
from hermes_common.conversation.steps import Shell, Step
from hermes_common.languages.talk import is_small_talk

_MOST_ITEMS = 100
_TITLE_CHARS = 200
_ITEM_CHARS = 300
_ANSWER_CHARS = 4000


def render_report(conversation: Conversation, summary: str, zone: tzinfo | None) -> str:
    session = conversation.session
    asked = conversation.said("person", "task")
    requests = [message for message in asked if not is_small_talk(message.text)]
    answers = conversation.said("answer")
    sections = {
        "Summary by the model": "\n\n".join(
            markdown_text(line) for line in summary.split("\n") if line.strip()
        ),
        "Requests": _bullets([f"{stamp(request.at, zone)}: {request.text}" for request in requests]),
        "Files changed": _bullets(_changed_files(conversation.steps)),
        "Commands": _bullets(list(_commands(conversation.steps))),
        "Last answer": fenced(excerpt(answers[-1].text, _ANSWER_CHARS)) if answers else "",
    }
    title = markdown_text(excerpt(session.title or session.id, _TITLE_CHARS))
    parts = [f"# {title}", _bullets(_facts(conversation, zone))]
    parts += [f"## {heading}\n\n{body}" for heading, body in sections.items() if body]
    return "\n\n".join(parts) + "\n"


def _facts(conversation: Conversation, zone: tzinfo | None) -> list[str]:
    session = conversation.session
    turns = count(len(conversation.said("person", "task")), "turn")
    calls = count(len(conversation.own_steps), "tool call")
    active = duration(active_seconds(conversation.exchanges()))
    # After a compaction, the conversation may have begun in an earlier session.
    asked_at = [request.at for request in conversation.said("person", "task") if request.at]
    started_at = min([session.started_at, *asked_at])
    return [
        f"Session: {session.id} ({session.source})",
        f"Started: {stamp(started_at, zone)}",
        f"Size: {turns}, {calls}, {active} active",
    ]


def _changed_files(steps: Sequence[Step]) -> list[str]:
    last_actions = {use.path: use.action for step in steps for use in file_uses(step) if use.action != "read"}
    return [f"{path} ({action})" for path, action in last_actions.items()]


def _commands(steps: Sequence[Step]) -> Iterator[str]:
    for step in steps:
        if isinstance(step.deed, Shell) and step.commands:
            yield f"{_outcome(step)}: {step.deed.line}"


def _outcome(step: Step) -> str:
    if step.state in ("running", "stopped"):
        return step.state
    return "failed" if step.failed else "ok"


def _bullets(items: Sequence[str]) -> str:
    extra = len(items) - _MOST_ITEMS
    if extra > 1:
        half = _MOST_ITEMS // 2
        items = [*items[:half], f"… {extra} more …", *items[-half:]]
    return "\n".join(f"- {markdown_text(excerpt(item, _ITEM_CHARS))}" for item in items)
