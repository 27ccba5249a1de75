"""Whether one check in a command line passed.

The exit code decides where it is the check's own. Otherwise only the check's own words do.
"""

import re
from dataclasses import dataclass

from .check_in_line import CheckInLine
from .printed import PASS_OF_A_PART, CheckOutcome
from .runners import LISTS_UNFORMATTED, SETUP
from .suites import failed_tests, never_started, tested_nothing

_UNFINISHED_CODES = (124, 126, 127, 130, -1)  # timed out, not runnable, not found, interrupted, killed
_SILENT_IF_CLEAN = ("go", "tsc", "tsgo", "flake8", "eslint", "shellcheck", "staticcheck", *LISTS_UNFORMATTED)
_PASS_TEXT_ON = ("head", "tail", "cat")
_SEARCHERS = ("grep", "egrep", "rg")
_KEEPS_FAILURES = re.compile(r"(?i)fail|result| -\w*v")
_UNFORMATTED_FILE = re.compile(r"(?m)^(?:diff .*)?\S+\.go$")
_ECHOED_CODE = re.compile(r"(?i)(?:exit(?: code)?|rc|status)\W{1,3}(\d+)$")
_ECHOED_CODE_CHARS = 40
_COUNTED_FAILURES = re.compile(
    r"\b[1-9]\d* failed\b.*(?: in | total)|^[1-9]\d* failing|^FAILED \(|^test result: F"
)
_INTERRUPTED = re.compile(r"(?m)^!+ KeyboardInterrupt !+$")


@dataclass(frozen=True)
class _Exit:
    code: int | None
    is_own: bool  # no other command can have hidden a failure of the check

    @property
    def is_own_failure(self) -> bool:
        return self.is_own and bool(self.code)

    @property
    def is_own_pass(self) -> bool:
        return self.is_own and self.code == 0


def outcome(check: CheckInLine) -> CheckOutcome:
    if reason := _why_no_result(check):
        return CheckOutcome("void", reason)
    ended = _exit_of(check)
    printed = check.printed()
    if check.command.is_guess and printed.status == "unknown":
        return CheckOutcome("unknown", "it stands behind an unknown program, and its output doesn't say")
    return (
        _by_files_listed(check)
        or _by_clean_exit(ended, printed)
        or _by_printed_failure(ended, printed)
        or _by_other_checks(check, printed)
        or _by_printed_pass(check, ended, printed)
        or _by_failing_exit(check, ended)
        or _by_silence(check)
        or _undecided(ended)
    )


def _why_no_result(check: CheckInLine) -> str:
    step = check.step
    if step.state == "unanswered":
        return "it never returned"
    if step.state == "running":
        return "it is still running in the background"
    if step.state == "stopped":
        return "it was stopped"
    if check.command.joint == "&":
        return "it ran in the background"
    was_cut_off = step.state == "error" and check.printed().status == "unknown"
    if check.shell.exit_code in _UNFINISHED_CODES or was_cut_off or _INTERRUPTED.search(check.output):
        return "it did not finish, or could not start"
    if not _exit_of(check).is_own_pass and never_started(check.output):
        return "it could not start"
    if "--if-present" in check.command.words and not check.output.strip():
        return "it may not exist"
    is_test = check.kinds[check.place] == "test"
    if is_test and tested_nothing(check.output) and check.printed().status != "failing":
        return "it ran no test"
    return ""


def _by_files_listed(check: CheckInLine) -> CheckOutcome | None:
    if check.command.program not in LISTS_UNFORMATTED:
        return None
    if check.command.writes:
        return CheckOutcome("unknown", "its list went to a file")
    listed = _UNFORMATTED_FILE.search(check.output)
    return CheckOutcome("failing", f"not formatted: {listed[0]}") if listed else None


def _by_silence(check: CheckInLine) -> CheckOutcome | None:
    """As in `go vet ./... | head`, where any complaint would have shown."""
    if check.command.program not in _SILENT_IF_CLEAN or check.kinds[check.place] == "test":
        return None
    shows_all = not check.command.writes and all(
        command.program in _PASS_TEXT_ON and not command.writes for command in check.after
    )
    surely_ran = all(command.program in SETUP and command.joint != "||" for command in check.before)
    if shows_all and surely_ran and check.shell.exit_code == 0 and not check.output.strip():
        return CheckOutcome("passed", "no complaints")
    return None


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
    if check.may_be_skipped or "--exit-zero" in check.command.words:
        return False
    passing_it_on = {"&&", ""}
    if any("pipefail" in command.words and "+o" not in command.words for command in check.before):
        passing_it_on.add("|")
    return all(command.joint in passing_it_on for command in (check.command, *check.after))


def _by_clean_exit(ended: _Exit, printed: CheckOutcome) -> CheckOutcome | None:
    if not ended.is_own_pass:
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
    others = check.other_checks()
    if any(other.leads_to(check) and _stopped_the_chain(other, check) for other in others):
        return CheckOutcome("void", "a check before it failed, so it did not run")
    if any(check.leads_to(other) and _ran_after(check, other) for other in others):
        return CheckOutcome("passed", printed.detail or "the check after it ran")
    return None


def _stopped_the_chain(earlier: CheckInLine, later: CheckInLine) -> bool:
    return earlier.printed().status == "failing" and not _ran_after(earlier, later)


def _ran_after(earlier: CheckInLine, later: CheckInLine) -> bool:
    """The later one printed a result of its own."""
    printed = later.printed()
    return printed.status != "unknown" and printed != earlier.printed()


def _by_printed_pass(check: CheckInLine, ended: _Exit, printed: CheckOutcome) -> CheckOutcome | None:
    if printed.status != "passed" or (ended.is_own_failure and not check.after):
        return None
    reason = _why_not_the_whole(check, printed)
    return CheckOutcome("unknown", reason) if reason else printed


def _why_not_the_whole(check: CheckInLine, printed: CheckOutcome) -> str:
    """Why a pass in the output may not be this run's whole result."""
    if check.command.joint != "|":
        files = {
            path for command in check.after if command.program in _PASS_TEXT_ON for path in command.operands
        }
        shows_another = check.command.writes and files and files.isdisjoint(check.command.writes)
        return "its output went to a file" if shows_another else ""
    reader = check.after[0] if check.after else check.command
    is_of_a_part = bool(PASS_OF_A_PART.match(printed.detail))
    if reader.program == "head" and (is_of_a_part or " passed" not in printed.detail):
        return "`head` cut its output"
    if reader.program in _SEARCHERS and is_of_a_part and not _KEEPS_FAILURES.search(reader.typed):
        return f"`{reader.program}` would have hidden a failure"
    return ""


def _by_failing_exit(check: CheckInLine, ended: _Exit) -> CheckOutcome | None:
    """Only if nothing else in the line could have failed."""
    if not ended.is_own_failure:
        return None
    earlier_checks = [other for other in check.other_checks() if other.place < check.place]
    passed = {other.place for other in earlier_checks if other.printed().status == "passed"}
    unproven = [command for place, command in enumerate(check.before) if place not in passed]
    if all(command.program in SETUP for command in (*unproven, *check.after)):
        names = failed_tests(check.output)
        return CheckOutcome("failing", f"exit {ended.code} ({names})" if names else f"exit {ended.code}")
    return None


def _undecided(ended: _Exit) -> CheckOutcome:
    if ended.code is None:
        return CheckOutcome("unknown", "its result was cut off, or has no exit code")
    return CheckOutcome("unknown", "the exit code isn't its own, and its output doesn't say")
