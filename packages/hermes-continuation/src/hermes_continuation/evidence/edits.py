"""The last change to the work tree. A check that ran before it proves nothing about the tree as it is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from hermes_common.conversation.file_uses import edits_in_place, file_uses, writes_by_script
from hermes_common.conversation.shell import ShellCommand
from hermes_common.conversation.steps import Step

from .runners import kind_of, targets_of

_MOVES_TREE = frozenset(("pull", "merge", "rebase", "apply", "am", "revert", "cherry-pick", "restore"))
_REWRITERS = ("black", "isort", "rustfmt", "patch")
_NAMING_WORDS = 3  # of a command, to name it by
# No check depends on these: caches, and notes or logs put straight into the temporary folder.
_SCRATCH = re.compile(
    r"(?:__pycache__|\.\w+_cache|\.pyc)$|^[/\\]tmp[/\\][^/\\]+\.(?:txt|md|log|out|diff|patch)$"
)


@dataclass(frozen=True, order=True)
class Position:
    step: int
    place: int  # in the step's command line


@dataclass(frozen=True)
class LastEdit:
    position: Position
    name: str  # to follow "since"


def last_edit(steps: Sequence[Step]) -> LastEdit | None:
    for number in reversed(range(len(steps))):
        if edit := _last_edit_in(steps[number], number):
            return edit
    return None


def _last_edit_in(step: Step, number: int) -> LastEdit | None:
    written = [use.path for use in file_uses(step) if use.action != "read"]
    changed = [path for path in written if not _SCRATCH.search(path)]
    name = "the edit of " + re.split(r"[/\\]", changed[-1])[-1] if changed else ""
    commands = () if step.state == "error" else step.commands
    has_check = any(kind_of(command) for command in commands)
    for place in reversed(range(len(commands))):
        command = commands[place]
        if _moves_tree(command):
            return LastEdit(Position(number, place), f"`{' '.join(command.words[:_NAMING_WORDS])}`")
        writes_log = has_check and (kind_of(command) or command.program == "tee")
        edits = edits_in_place(command) and (changed or not written)  # its files may be beyond naming
        if not writes_log and (edits or (changed and command.writes)):
            return LastEdit(Position(number, place), name or f"`{command.program}`")
    if not has_check and (changed or (not written and writes_by_script(step))):
        return LastEdit(Position(number, 0), name or "a script that writes files")
    return None


def _moves_tree(command: ShellCommand) -> bool:
    words = set(command.words)
    match command.git_verb:
        case "":
            return _rewrites_files(command)
        case "checkout" | "switch":
            return words.isdisjoint({"-b", "-B", "-c"})
        case "stash":
            return words.isdisjoint({"list", "show", "drop"})
        case "reset":
            return "--hard" in words
    return command.git_verb in _MOVES_TREE and "--staged" not in words


def _rewrites_files(command: ShellCommand) -> bool:
    words = set(command.words)
    if words & {"--fix", "--write"}:
        return True
    first_target = next(iter(targets_of(command)), "")
    formats = command.program in _REWRITERS or first_target in ("format", "fmt")
    return formats and words.isdisjoint({"--check", "--diff"})
