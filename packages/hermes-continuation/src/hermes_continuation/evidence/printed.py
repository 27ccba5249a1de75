"""What a check prints when it fails, and when it passes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from hermes_common.conversation.steps import CheckKind

from .suites import failed_tests


@dataclass(frozen=True)
class CheckOutcome:
    status: Literal["passed", "failing", "unknown", "void"]  # void: it tested nothing, or has not ended
    detail: str


@dataclass(frozen=True)
class _Signs:
    of_failure: re.Pattern[str]
    of_pass: re.Pattern[str]


_TEST_SIGNS = _Signs(
    re.compile(
        r"(?m)\b[1-9]\d{0,8} (?:failed|failing|failures?|errors?(?:, \d+ \w+){0,3} (?:in [\d.]+s|occurred))"
        r"|^(?:FAIL|--- FAIL|not ok|ERROR \S+\.py|ERROR: \w+ \(|ERROR: Coverage|error: test failed)"
        r"|test result: FAILED"
        r"|(?:Failures|Errors|Failed):? +[1-9]|^[#ℹ] fail [1-9]|^ *[1-9]\d* fail$|\*\* TEST FAILED"
    ),
    re.compile(
        r"(?m)\b[1-9]\d{0,8} (?:passed|passing)\b|^OK\b|^ok\s|^PASS\b|test result: ok|\b0 failures"
        r"|^[#ℹ] fail 0|^ *0 fail$|[Aa]ll tests passed|\*\* TEST SUCCEEDED"
    ),
)
_OWN_SIGNS = {
    "mypy": _Signs(re.compile(r"Found \d+ errors? in|:\d{1,7}: error:"), re.compile("Success: no issues")),
    "ruff": _Signs(
        re.compile(r"Found \d+ errors?(?:\.| \(\d+ fixed, [1-9])|[Ww]ould reformat"),
        re.compile("All checks passed|already formatted|fixed, 0 remaining"),
    ),
    "flake8": _Signs(re.compile(r":\d{1,7}:\d{1,5}: [A-Z]\d{3}"), re.compile("(?!)")),
    "golangci-lint": _Signs(re.compile(r"\.go:\d{1,7}:|^[1-9]\d* issues"), re.compile(r"^0 issues")),
    "xcodebuild": _Signs(re.compile(r"\*\* [A-Z ]+ FAILED"), re.compile(r"\*\* [A-Z ]+ SUCCEEDED")),
    "go": _Signs(re.compile(r"^(?:vet: )?\S+\.go:\d{1,7}:\d{1,5}: "), re.compile("(?!)")),
    "hugo": _Signs(re.compile(r"^(?:Error:|ERROR )"), re.compile(r"^Total in \d")),
    "plutil": _Signs(re.compile("(?!)"), re.compile(r": OK$")),
    "prettier": _Signs(re.compile("Code style issues"), re.compile("All matched files use")),
    "tsc": _Signs(re.compile(r"error TS\d"), re.compile("Found 0 errors")),
}
_ANY_SIGNS = _Signs(
    re.compile(
        r"(?m)Found [1-9]|\berror(?:\[\w+\]| TS\d+)?:|BUILD FAIL|npm (?:ERR!|error)|\] Error \d"
        r"|\([1-9]\d* errors?|^Traceback |No module named|^\w{0,40}Error: "
    ),
    re.compile(
        r"(?m)All checks passed|Success: no issues|BUILD SUCCE|^Build complete!|^ {0,8}Finished |\b0 errors"
    ),
)
# Some runners report on each package or binary, and a pass of one says nothing of the others.
PASS_OF_A_PART = re.compile(r"ok\s|PASS\b|test result: ok")
_SUMMARY_LINES = 6
_COUNTED_FAILURE = re.compile(r"\b[1-9]\d{0,8} (?:failed|failing)\b")
_RUN_END = re.compile(
    r"(?m)^.{0,200}\b(?:passed|failed|skipped|errors?|no tests ran)\b.{0,200} in [\d.]+s\b.*"
)


def read_output(output: str, program: str, kind: CheckKind | None, *, alone: bool) -> CheckOutcome:
    """Where several checks share the output, words that any of them could have printed count for none."""
    own = _TEST_SIGNS if kind == "test" else _OWN_SIGNS.get(program)
    lines = output.strip().split("\n")
    found = _by_signs(own, lines) if own else None
    if found is None and alone:
        found = _by_signs(_ANY_SIGNS, lines)
    if found and found.status == "failing" and kind == "test":
        return CheckOutcome(
            "failing", _with_names(_last_with(_COUNTED_FAILURE, lines) or found.detail, output)
        )
    return found or CheckOutcome("unknown", "")


def share_of(output: str, turn: int, runs: int) -> str | None:
    """The part that one of several test runs printed. None if they differ, and can't be told apart."""
    ends = [summary.end() for summary in _RUN_END.finditer(output)]
    if len(ends) == runs:
        starts = [0, *ends]
        return output[starts[turn] : ends[turn]]
    is_mixed = _TEST_SIGNS.of_failure.search(output) and _TEST_SIGNS.of_pass.search(output)
    return None if is_mixed else output


def _with_names(detail: str, output: str) -> str:
    names = failed_tests(output)
    return detail if names in detail else f"{detail} ({names})"


def _by_signs(signs: _Signs, lines: Sequence[str]) -> CheckOutcome | None:
    """Runners sum up last. A count of passes there outranks whatever the tests themselves logged."""
    summary = lines[-_SUMMARY_LINES:]
    if line := _last_with(signs.of_failure, summary):
        return CheckOutcome("failing", line)
    line = _last_with(signs.of_pass, summary)
    if " passed" in line and not PASS_OF_A_PART.match(line):
        return CheckOutcome("passed", line)
    if line := _last_with(signs.of_failure, lines):
        return CheckOutcome("failing", line)
    if line := _last_with(signs.of_pass, lines):
        return CheckOutcome("passed", line)
    return None


def _last_with(pattern: re.Pattern[str], lines: Sequence[str]) -> str:
    return next((line.strip("= \t") for line in reversed(lines) if pattern.search(line)), "")
