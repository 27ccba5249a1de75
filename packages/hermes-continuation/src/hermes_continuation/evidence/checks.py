"""Tests, linters and builds, as the tool record shows them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from hermes_common.conversation.shell import ShellCommand
from hermes_common.conversation.steps import Shell, Step

from .edits import LastEdit, Position
from .runners import kinds_in
from .verdicts import CheckInLine, outcome

CheckStatus = Literal["passed", "failing", "stale", "unknown"]

_COSMETIC = re.compile(r"-[qvxs]+$|--(?:quiet|verbose|tb|color|no-header|silent|no-color)\b|-r[a-zA-Z]$")
_VARIABLES = re.compile(r"(?:\w+=\S* )+")
_HAVE_DEFAULT_TARGET = ("nox", "tox", "make")  # with no arguments, they don't run everything


@dataclass(frozen=True, kw_only=True)
class CheckRun:
    command: ShellCommand
    position: Position
    is_test: bool
    status: CheckStatus
    detail: str


@dataclass(frozen=True)
class _Runner:
    folder: str
    variables: str
    program: str


@dataclass(frozen=True)
class _Check:
    """What two runs of the same check have in common."""

    runner: _Runner
    arguments: tuple[str, ...]

    def covers(self, other: "_Check") -> bool:
        """The whole suite covers a run of some of its files, though not a run with other options."""
        is_whole_suite = not self.arguments and self.runner.program not in _HAVE_DEFAULT_TARGET
        has_options = bool(other.arguments) and other.arguments[0].startswith("-")
        return is_whole_suite and other.runner == self.runner and not has_options


def check_runs(steps: Sequence[Step]) -> Iterator[CheckRun]:
    for number, step in enumerate(steps):
        if not isinstance(step.deed, Shell):
            continue
        kinds = kinds_in(step.deed)
        for place, kind in enumerate(kinds):
            if kind:
                found = outcome(CheckInLine(step, step.deed, kinds, place))
                yield CheckRun(
                    command=step.commands[place],
                    position=Position(number, place),
                    is_test=kind == "test",
                    status=found.status,
                    detail=found.detail,
                )


def latest_runs(runs: Iterable[CheckRun], edit: LastEdit | None) -> list[CheckRun]:
    """The last run of each check. A pass counts only if nothing was edited after it."""
    latest: dict[_Check, CheckRun] = {}
    for run in runs:
        check = _check_of(run.command)
        if run.status == "passed":
            latest = {other: kept for other, kept in latest.items() if not check.covers(other)}
        latest.pop(check, None)
        latest[check] = run
    return [_in_light_of(edit, run) for run in latest.values()]


def _check_of(command: ShellCommand) -> _Check:
    variables = _VARIABLES.match(command.typed)
    runner = _Runner(command.cwd, variables[0] if variables else "", command.program)
    return _Check(runner, tuple(word.rstrip("/") for word in command.words[1:] if not _COSMETIC.match(word)))


def _in_light_of(edit: LastEdit | None, run: CheckRun) -> CheckRun:
    if edit is None or run.position >= edit.position:
        return run
    if run.status == "passed":
        return replace(run, status="stale", detail=f"passed ({run.detail}), but not run since {edit.name}")
    if run.status == "failing":
        return replace(run, detail=f"{run.detail}; not run since {edit.name}")
    return run
