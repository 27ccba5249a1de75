"""One conversation's evidence, each part worked out when it is first wanted."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

from hermes_common.conversation.file_uses import file_uses
from hermes_common.conversation.messages import Conversation, Message
from hermes_common.conversation.steps import FileAction, FileUse, Shell, Step

from ..tool_prefix import TOOL_PREFIX
from .actions import SideEffect, side_effects
from .checks import CheckRun, check_runs, latest_runs
from .edits import TreeEdit, tree_edits
from .territory import Territory
from .todos import TodoList, todo_list

# How a resume prompt begins and ends, so that one pasted into a session is known for what it is.
OPENING = "[HANDOFF"
CLOSING = "[END OF HANDOFF]"

_PACKET_ID = re.compile(r"\[HANDOFF ([0-9a-f]{12})\]")


@dataclass(frozen=True)
class SessionRecord:
    conversation: Conversation

    @property
    def session_id(self) -> str:
        return self.conversation.session.id

    @property
    def steps(self) -> Sequence[Step]:
        return self.conversation.steps

    @property
    def work_steps(self) -> list[Step]:
        """All but those that make or look at a handoff."""
        return [step for step in self.steps if not step.tool.startswith(TOOL_PREFIX)]

    @cached_property
    def runs(self) -> list[CheckRun]:
        return list(check_runs(self.steps))

    @cached_property
    def checks(self) -> list[CheckRun]:
        """The last run of each."""
        return latest_runs(self.runs, self.edits[-1] if self.edits else None)

    @cached_property
    def edits(self) -> list[TreeEdit]:
        """Those that can bear on a check."""
        folders = {self.conversation.session.cwd, *(run.command.cwd for run in self.runs)}
        return list(tree_edits(self.steps, Territory(frozenset(folders))))

    @cached_property
    def side_effects(self) -> list[SideEffect]:
        effects = side_effects(self.steps)
        return [effect for effect in effects if TOOL_PREFIX not in self.steps[effect.step].tool]

    @cached_property
    def todos(self) -> TodoList:
        return todo_list(step for step in self.steps if not step.subagent)

    @cached_property
    def words(self) -> list[Message]:
        """The person's own."""
        return [message for message in self.conversation.said("person") if message.text]

    @cached_property
    def changed_files(self) -> dict[str, FileAction]:
        """Path to what last happened to it, the most recent last."""
        changed: dict[str, FileAction] = {}
        for uses in self._uses_by_step:
            for use in uses:
                if use.action != "read":
                    changed.pop(use.path, None)
                    changed[use.path] = use.action
        return changed

    @property
    def changed_since_commit(self) -> list[str]:
        """Files in the session's folder that were changed after the agent's last commit, or with none."""
        last_commit = max(
            (effect.step for effect in self.side_effects if effect.kind == "commit"), default=-1
        )
        folder = self.conversation.session.cwd
        uses = [use for uses in self._uses_by_step[last_commit + 1 :] for use in uses if use.action != "read"]
        return [use.path for use in uses if folder and PurePath(use.path).is_relative_to(folder)]

    @property
    def files_only_read(self) -> list[str]:
        return [use.path for uses in self._uses_by_step for use in uses if use.path not in self.changed_files]

    @property
    def packets_named(self) -> list[str]:
        """The ids of packets that were pasted in, or read with `resume`."""
        texts = [message.quoted for message in self.conversation.messages]
        texts += [step.output for step in self.steps if resumes(step)]
        return [packet_id for text in texts for packet_id in _PACKET_ID.findall(text)]

    @cached_property
    def _uses_by_step(self) -> list[list[FileUse]]:
        return [file_uses(step) for step in self.steps]


def resumes(step: Step) -> bool:
    return "resume" in (step.deed.line if isinstance(step.deed, Shell) else step.tool)
