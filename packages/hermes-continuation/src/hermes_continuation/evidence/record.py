"""One conversation's evidence, each part worked out when it is first wanted."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from hermes_common.history.model import Conversation, Message
from hermes_common.toollog.files import FileUse, file_uses
from hermes_common.toollog.steps import Step, read_steps

from . import checks, goal, work

# How a resume prompt begins and ends, so that one pasted into a session is known for what it is.
OPENING = "[HANDOFF"
CLOSING = "[END OF HANDOFF]"


class Record:
    def __init__(self, conversation: Conversation, inherited: Mapping[str, Any] | None = None) -> None:
        """`inherited` is what came from the packet that this conversation received."""
        self.conversation = conversation
        self.inherited = inherited or {}

    @cached_property
    def steps(self) -> list[Step]:
        return read_steps(self.conversation.messages, self.conversation.session.cwd)

    @cached_property
    def uses(self) -> list[list[FileUse]]:
        return [file_uses(step) for step in self.steps]

    @cached_property
    def runs(self) -> list[checks.Run]:
        return list(checks.runs(self.steps))

    @cached_property
    def checks(self) -> list[checks.Check]:
        return checks.latest_checks(self.runs, self.steps, self.uses)

    @cached_property
    def todos(self) -> dict[str, list[str]]:
        return work.todos(self.steps)

    @cached_property
    def words(self) -> list[Message]:
        typed = (Message("person", own_words(m.text), m.at) for m in self.conversation.said("person"))
        return [message for message in typed if message.text]

    @cached_property
    def changed_files(self) -> dict[str, str]:
        """Path to what last happened to it, the most recent last."""
        changed: dict[str, str] = {}
        for use in (use for uses in self.uses for use in uses if use.action != "read"):
            changed.pop(use.path, None)
            changed[use.path] = use.action
        return changed

    @cached_property
    def goals(self) -> list[str]:
        requests: list[goal.Request] = []
        steps = 0
        for message in self.conversation.messages:
            if message.kind == "person":
                requests.append(goal.Request(own_words(message.text) or message.skill))
            made = self.uses[steps : steps + len(message.calls)]
            if requests and any(use.action != "read" for uses in made for use in uses):
                requests[-1] = goal.Request(requests[-1].text, led_to_edits=True)
            steps += len(message.calls)
        return goal.goals(requests, self.inherited.get("goal", ""))


def own_words(text: str) -> str:
    """A message without any resume prompt that was pasted into it."""
    before, opening, rest = text.partition(OPENING + " ")
    return (before + rest.partition(CLOSING)[2]).strip() if opening and CLOSING in rest else text


def packets_named(conversation: Conversation) -> list[str]:
    """The ids of packets that were pasted in, or read with the resume tool."""
    reads = {
        c.id
        for m in conversation.messages
        for c in m.calls
        if "resume" in f"{c.name} {c.arguments.get('command')}"
    }
    texts = (m.text for m in conversation.messages if m.kind == "person" or m.call_id in reads)
    return [found for text in texts for found in re.findall(r"\[HANDOFF ([0-9a-f]{12})\]", text)]
