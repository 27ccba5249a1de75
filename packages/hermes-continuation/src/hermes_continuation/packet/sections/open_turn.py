"""What the agent had done so far in a turn that it didn't finish, a line each."""

import os
import re
from difflib import unified_diff
from itertools import islice
from pathlib import PurePath

from hermes_common.base.text import clip_middle, one_line, quoted
from hermes_common.conversation.file_uses import file_uses
from hermes_common.conversation.messages import Message
from hermes_common.conversation.steps import Edit, Read, Rewrite, Shell, Step

from ...evidence.open_turn import open_turn
from ...evidence.record import SessionRecord
from ..cleaner import Cleaner

_MOST_EVENTS = 14
_REMARK_CHARS = 240
_COMMAND_CHARS = 160
_ERROR_CHARS = 200
_CHANGE_CHARS = 260
_DIFF_HEADER_LINES = 2
_MAY_HOLD_SECRETS = re.compile(r"^\.|\.env$|secret|credential|passw|token|key", re.IGNORECASE)
_ENDINGS = {
    "done": "",
    "failed": " (failed)",
    "error": " (refused or broken off)",
    "unanswered": " (no result came)",
    "running": " (still running)",
    "stopped": " (stopped)",
}


def open_turn_lines(record: SessionRecord, clean: Cleaner) -> tuple[str, ...]:
    turn = open_turn(record)
    if turn is None:
        return ()
    lines = [_line(event, clean) for event in turn.events[-_MOST_EVENTS:]]
    if not any(isinstance(event, Step) for event in turn.events):
        lines.append("The record shows no tool call in this turn.")
    elif not turn.may_have_edited:
        lines.append("The record shows no edit in this turn.")
    return tuple(lines)


def _line(event: Message | Step, clean: Cleaner) -> str:
    if isinstance(event, Message):
        return f"said {quoted(clean(event.text, _REMARK_CHARS))}"
    ending = _ENDINGS[event.state]
    match event.deed:
        case Shell(line):
            return f"ran {quoted(clean(line, _COMMAND_CHARS))}{ending}{_error(event, clean)}"
        case Read(path):
            return f"read {_name(path, event, clean)}{ending}"
        case Edit(files) if event.failed:
            return f"tried to edit {', '.join(_name(use.path, event, clean) for use in files)}{ending}"
        case Edit(files) if files:
            return _edit_line(event, clean)
    return f"called {one_line(clean(event.tool, _COMMAND_CHARS))}{ending}"


def _error(step: Step, clean: Cleaner) -> str:
    """Of what a command printed, only the end of a failure is kept."""
    printed = one_line(clean(step.output)) if step.state == "failed" else ""
    return f", ending {quoted(printed[-_ERROR_CHARS:])}" if printed else ""


def _edit_line(step: Step, clean: Cleaner) -> str:
    uses = file_uses(step)
    verbs = {"written": "edited" if step.rewrite else "wrote", "removed": "removed"}
    done = ", ".join(f"{verbs[use.action]} {_name(use.path, step, clean)}" for use in uses)
    if step.rewrite is None or any(_MAY_HOLD_SECRETS.search(PurePath(use.path).name) for use in uses):
        return done
    changes = _changed_lines(step.rewrite, clean)
    put_in = [line[1:].strip() for line in changes if line.startswith("+")]
    taken_out = [line[1:].strip() for line in changes if line.startswith("-")]
    only_moved = set(put_in) & set(taken_out)
    added = one_line(" ".join(line for line in put_in if line not in only_moved))
    removed = one_line(" ".join(line for line in taken_out if line not in only_moved))
    if added:
        return f"{done}, putting in {quoted(clip_middle(added, _CHANGE_CHARS))}"
    return f"{done}, taking out {quoted(clip_middle(removed, _CHANGE_CHARS))}" if removed else done


def _changed_lines(rewrite: Rewrite, clean: Cleaner) -> list[str]:
    """As in a diff. Secrets are masked first, while each still stands beside its label."""
    if rewrite.patch:
        return clean(rewrite.patch).splitlines()
    diff = unified_diff(clean(rewrite.old).splitlines(), clean(rewrite.new).splitlines(), n=0)
    return list(islice(diff, _DIFF_HEADER_LINES, None))


def _name(path: str, step: Step, clean: Cleaner) -> str:
    name = path.removeprefix(step.cwd + os.sep) if step.cwd else path
    return one_line(clean(name, _COMMAND_CHARS))
