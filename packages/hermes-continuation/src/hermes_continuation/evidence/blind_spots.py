"""Steps that may have run a check, or made a commit, without the record showing it."""

import re
from collections.abc import Iterator

from hermes_common.conversation import programs
from hermes_common.conversation.commits import GIT_REFUSED, only_rehearses
from hermes_common.conversation.file_uses import file_uses
from hermes_common.conversation.shell import ShellCommand
from hermes_common.conversation.steps import Script, Shell, Step, Unseen

from .printed import read_output
from .runners import is_formatter, kind_of, only_looks

_STARTS_PROGRAMS = re.compile(r"subprocess|os\.system|terminal\(|child_process|pytest|unittest|\bassert\b")
_RUNNING_TOOL = re.compile(r"(?i)mcp|test|exec|shell|git")
_PASSED_IN_HOOK = re.compile(r"(?im)^(?!\[).*(?:\bpass(?:ed|ing)\b|^ok\s)")
_LOG_SUFFIXES = (".log", ".out", ".output", ".txt")
_COMMITTING_VERBS = ("commit", "merge", "cherry-pick", "revert", "am", "ci")
_NO_COMMIT = re.compile(r"(?i)nothing to commit|no changes added|already up to date|conflict|fail")
_READS_CI = re.compile(r"(?:run|pr checks|ci)\b")


def may_have_done_anything(step: Step) -> bool:
    match step.deed:
        case Unseen():
            return True
        case Script(code):
            return step.ran and bool(_STARTS_PROGRAMS.search(code))
        case Shell() as shell:
            return step.ran and any(_is_opaque(command, shell) for command in shell.commands)
        case None:
            return step.ran and bool(_RUNNING_TOOL.search(step.tool))
    return False


def may_have_shown_checks(step: Step) -> bool:
    """Through git's hooks, or a look at CI or at a log."""
    reads_log = any(use.action == "read" and use.path.endswith(_LOG_SUFFIXES) for use in file_uses(step))
    if reads_log and read_output(step.output, "", "test", alone=False).status == "passed":
        return True
    for command in step.commands:
        if command.git_verb in ("commit", "push") and _PASSED_IN_HOOK.search(step.output):
            return True
        if command.program in ("gh", "glab") and _READS_CI.match(" ".join(command.operands)):
            return step.ran
    return False


def possible_deeds(step: Step) -> Iterator[str]:
    """Commits and pushes that nothing rules out, as when another command in the line may be what failed."""
    if not step.ran or (step.failed and len(step.commands) == 1):
        return
    commands = [command for command in step.commands if not only_rehearses(command)]
    if not commands or GIT_REFUSED.search(step.output):
        return
    for command in commands:
        if command.git_verb in _COMMITTING_VERBS and not _NO_COMMIT.search(step.output):
            yield "commit"
        if command.git_verb == "push" or (command.program == "gh" and "--push" in command.words):
            yield "push"
        if step.failed and command.joint == "&&" and (kind_of(command) or command.git_verb == "commit"):
            return  # if this failed, the rest never started


def _is_opaque(command: ShellCommand, shell: Shell) -> bool:
    program = command.program
    if not program or program in programs.PLAIN or only_looks(command) or is_formatter(command):
        return False
    if kind_of(command) or shell.known_check:
        return False
    is_inline = not command.operands or not {"-c", "-e", "-"}.isdisjoint(command.words)
    if programs.is_interpreter(program) and is_inline:
        return program.endswith("sh") or bool(_STARTS_PROGRAMS.search(shell.line))
    return program not in programs.TOOLCHAINS or not {"run", "xtask"}.isdisjoint(command.operands)
