"""Whether one check in a command line passed.

The exit code decides where it is the check's own. Otherwise only the check's own words do.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from hermes_common.conversation.shell import ShellCommand
from hermes_common.conversation.steps import CheckKind, Shell, Step

from .printed import CheckOutcome, read_output
from .runners import SETUP

_UNFINISHED_CODES = (124, 126, 127, 130, -1)  # timed out, not runnable, not found, interrupted, killed
_NOTHING_RAN = re.compile(r"Ran 0 tests|no tests ran|No tests found")
_NOTHING_RAN_CHARS = 300  # from the end of the output
_ECHOED_CODE = re.compile(r"(?i)(?:exit(?: code)?|rc|status)\W{1,3}(\d+)$")
_ECHOED_CODE_CHARS = 40
_COUNTED_FAILURES = re.compile(r"\b[1-9]\d* failed\b.* in ")


@dataclass(frozen=True)
class CheckInLine:
    step: Step
    shell: Shell
    kinds: Sequence[CheckKind | None]  # of each command in the line
    place: int

    @property
    def command(self) -> ShellCommand:
        return self.shell.commands[self.place]

    @property
    def before(self) -> Sequence[ShellCommand]:
        return self.shell.commands[: self.place]

    @property
    def after(self) -> Sequence[ShellCommand]:
        return self.shell.commands[self.place + 1 :]

    def other_checks(self) -> list["CheckInLine"]:
        places = [place for place, kind in enumerate(self.kinds) if kind and place != self.place]
        return [replace(self, place=place) for place in places]

    def printed(self) -> CheckOutcome:
        alone = len([kind for kind in self.kinds if kind]) == 1
        return read_output(self.step.output, self.command.program, self.kinds[self.place], alone=alone)


@dataclass(frozen=True)
class _Exit:
    code: int | None
    is_own: bool  # no other command can have hidden a failure of the check

    @property
    def is_own_failure(self) -> bool:
        return self.is_own and bool(self.code)


def outcome(check: CheckInLine) -> CheckOutcome:
    if reason := _why_no_result(check):
        return CheckOutcome("unknown", reason)
    ended = _exit_of(check)
    printed = check.printed()
    return (
        _by_clean_exit(ended, printed)
        or _by_printed_failure(ended, printed)
        or _by_other_checks(check, printed)
        or _by_printed_pass(check, ended, printed)
        or _by_failing_exit(check, ended)
        or _undecided(ended)
    )


def _why_no_result(check: CheckInLine) -> str:
    step = check.step
    if step.state == "unanswered":
        return "it never returned"
    if check.shell.background or check.command.joint == "&":
        return "it ran in the background"
    if check.shell.exit_code in _UNFINISHED_CODES or (step.state == "error" and not step.output):
        return "it did not finish, or could not start"
    if check.kinds[check.place] == "test" and _NOTHING_RAN.search(step.output[-_NOTHING_RAN_CHARS:]):
        return "it ran no test"
    return ""


def _exit_of(check: CheckInLine) -> _Exit:
    echoed = _echoed_code(check)
    if echoed is not None:
        return _Exit(echoed, is_own=True)
    return _Exit(check.shell.exit_code, is_own=_decides_exit_code(check))


def _echoed_code(check: CheckInLine) -> int | None:
    """As in `make test; echo exit=$?`."""
    if check.command.joint != ";" or len(check.after) != 1 or "$?" not in check.after[0].typed:
        return None
    echoed = _ECHOED_CODE.search(check.step.output[-_ECHOED_CODE_CHARS:].rstrip())
    return int(echoed[1]) if echoed else None


def _decides_exit_code(check: CheckInLine) -> bool:
    if check.before and check.before[-1].joint == "||":  # it may never have started
        return False
    passing_it_on = {"&&", ""}
    if any("pipefail" in command.words for command in check.before):
        passing_it_on.add("|")
    return all(command.joint in passing_it_on for command in (check.command, *check.after))


def _by_clean_exit(ended: _Exit, printed: CheckOutcome) -> CheckOutcome | None:
    if not (ended.is_own and ended.code == 0):
        return None
    if printed.status == "failing" and _COUNTED_FAILURES.search(printed.detail):
        return None
    return printed if printed.status == "passed" else CheckOutcome("passed", "exit 0")


def _by_printed_failure(ended: _Exit, printed: CheckOutcome) -> CheckOutcome | None:
    if printed.status != "failing":
        return None
    if ended.code == 0:
        return CheckOutcome("failing", f"{printed.detail}; the exit code hid this")
    return printed


def _by_other_checks(check: CheckInLine, printed: CheckOutcome) -> CheckOutcome | None:
    """In a chain of `&&`, a check starts only if those before it passed."""
    if any(command.joint != "&&" for command in check.shell.commands[:-1]):
        return None
    others = check.other_checks()
    if any(other.place < check.place and other.printed().status == "failing" for other in others):
        return CheckOutcome("unknown", "a check before it failed, so it did not run")
    if any(other.place > check.place and other.printed().status != "unknown" for other in others):
        return CheckOutcome("passed", printed.detail or "the check after it ran")
    return None


def _by_printed_pass(check: CheckInLine, ended: _Exit, printed: CheckOutcome) -> CheckOutcome | None:
    if printed.status != "passed" or (ended.is_own_failure and not check.after):
        return None
    cut_short = check.command.joint == "|" and check.after and check.after[0].program == "head"
    if cut_short and " passed" not in printed.detail:
        return CheckOutcome("unknown", "`head` cut its output")
    return printed


def _by_failing_exit(check: CheckInLine, ended: _Exit) -> CheckOutcome | None:
    """Only if nothing else in the line could have failed."""
    if not ended.is_own_failure:
        return None
    earlier_checks = [other for other in check.other_checks() if other.place < check.place]
    passed = {other.place for other in earlier_checks if other.printed().status == "passed"}
    unproven = [command for place, command in enumerate(check.before) if place not in passed]
    if all(command.program in SETUP for command in (*unproven, *check.after)):
        return CheckOutcome("failing", f"exit {ended.code}")
    return None


def _undecided(ended: _Exit) -> CheckOutcome:
    if ended.code is None:
        return CheckOutcome("unknown", "its result was cut off, or has no exit code")
    return CheckOutcome("unknown", "the exit code isn't its own, and its output doesn't say")
