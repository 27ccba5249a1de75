"""A Markdown report of one conversation."""

import re
from collections.abc import Sequence
from datetime import tzinfo
from pathlib import Path

from hermes_common import clock
from hermes_common.files import private_folder, write_atomically
from hermes_common.history.model import Conversation
from hermes_common.profile import Profile
from hermes_common.talk import is_small_talk
from hermes_common.text import count, fenced, markdown_text
from hermes_common.toollog.files import file_uses
from hermes_common.toollog.steps import read_steps

from .settings import Settings
from .titles.turns import excerpt

_MOST_ITEMS = 100


def write_report(profile: Profile[Settings], conversation: Conversation, summary: str = "") -> Path:
    """A report with the model's summary has its own name, so that a later one without doesn't replace it."""
    name = re.sub(r"[^\w-]", "_", conversation.session.id)[:100] + ("-summary" if summary else "")
    path = private_folder(profile.data / "reports") / f"{name}.md"
    write_atomically(path, render(conversation, summary, profile.zone))
    return path


def render(conversation: Conversation, summary: str, zone: tzinfo | None) -> str:
    session, asked = conversation.session, conversation.said("person")
    steps = read_steps(conversation.messages, session.cwd)
    changed = {use.path: use.action for step in steps for use in file_uses(step) if use.action != "read"}
    facts = [
        f"Session: {session.id} ({session.source})",
        f"Started: {clock.stamp(session.started_at, zone)}",
        f"Size: {count(len(asked), 'turn')}, {count(len(steps), 'tool call')}, "
        f"{clock.duration(clock.active_seconds(conversation.exchanges()))} active",
    ]
    answers = conversation.said("answer")
    sections = {
        "Summary by the model": "\n\n".join(map(markdown_text, filter(str.strip, summary.split("\n")))),
        "Requests": _bullets(
            [f"{clock.stamp(m.at, zone)}: {m.text}" for m in asked if not is_small_talk(m.text)]
        ),
        "Files changed": _bullets([f"{path} ({action})" for path, action in changed.items()]),
        "Commands": _bullets(
            [f"{'failed' if s.failed else 'ok'}: {s.argument('command')}" for s in steps if s.commands]
        ),
        "Last answer": fenced(excerpt(answers[-1].text, 4000)) if answers else "",
    }
    parts = [f"# {markdown_text(excerpt(session.title or session.id, 200))}", _bullets(facts)]
    parts += [f"## {heading}\n\n{body}" for heading, body in sections.items() if body]
    return "\n\n".join(parts) + "\n"


def _bullets(items: Sequence[str]) -> str:
    if (extra := len(items) - _MOST_ITEMS) > 1:
        items = [*items[: _MOST_ITEMS // 2], f"… {extra} more …", *items[-_MOST_ITEMS // 2 :]]
    return "\n".join(f"- {markdown_text(excerpt(item, 300))}" for item in items)
