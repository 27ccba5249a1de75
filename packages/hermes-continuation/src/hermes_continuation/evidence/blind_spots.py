"""Steps that may have run a check, or made a commit, without the record showing it."""

import re

from hermes_common.conversation import programs
from hermes_common.conversation.shell import ShellCommand
from hermes_common.conversation.steps import Script, Shell, Step, Unseen

from .runners import is_formatter, kind_of, only_looks

_STARTS_PROGRAMS = re.compile(r"subprocess|os\.system|terminal\(|child_process|pytest|unittest|\bassert\b")
_RUNNING_TOOL = re.compile(r"(?i)mcp|test|exec|shell|git")
_PASSED_IN_HOOK = re.compile(r"(?im)^(?!\[).*(?:\bpass(?:ed|ing)\b|^ok\s)")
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
    """Through git's hooks, or a look at CI."""
    for command in step.commands:
        if command.git_verb in ("commit", "push") and _PASSED_IN_HOOK.search(step.output):
            return True
        if command.program in ("gh", "glab") and _READS_CI.match(" ".join(command.operands)):
            return step.ran
    return False


def _is_opaque(command: ShellCommand, shell: Shell) -> bool:
    program = command.program
    if not program or program in programs.PLAIN or only_looks(command) or is_formatter(command):
        return False
    if kind_of(command) or shell.known_check:
        return False
    is_inline = not command.operands or not {"-c", "-e", "-"}.isdisjoint(command.words)
    if programs.is_interpreter(program) and is_inline:
        return program.endswith("sh") or bool(_STARTS_PROGRAMS.search(shell.line))
    return program not in programs.TOOLCHAINS or "run" in command.operands
