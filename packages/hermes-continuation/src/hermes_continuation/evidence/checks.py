"""Tests, linters and builds, as the tool record shows them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from hermes_common.conversation.shell import ShellCommand
from hermes_common.conversation.steps import Shell, Step

from .coverage import Coverage, coverage_of
from .edits import Position, TreeEdit
from .runners import kinds_in
from .verdicts import CheckInLine, outcome

# stale: it passed before an edit. lapsed: it failed long ago, or was not run again in full.
# unknown: it ran, and its result can't be read. void: it tested nothing, or has not ended.
CheckStatus = Literal["passed", "failing", "stale", "lapsed", "unknown", "void"]

LONG_AGO = 100  # tool calls

_QUICK_MODE = "-short"
_MOST_STANDING = 300  # each run is compared with them all


@dataclass(frozen=True, kw_only=True)
class CheckRun:
    command: ShellCommand
    coverage: Coverage
    position: Position
    is_test: bool
    status: CheckStatus
    detail: str
    calls_since: int  # the agent's own


def check_runs(steps: Sequence[Step]) -> Iterator[CheckRun]:
    calls_left = sum(not step.subagent for step in steps)
    for number, step in enumerate(steps):
        if not step.subagent:
            calls_left -= 1
        if not isinstance(step.deed, Shell):
            continue
        kinds = kinds_in(step.deed)
        for place, kind in enumerate(kinds):
            if kind:
                found = outcome(CheckInLine(step, step.deed, kinds, place))
                yield CheckRun(
                    command=step.commands[place],
                    coverage=coverage_of(step.commands[place]),
                    position=Position(number, place),
                    is_test=kind == "test",
                    status=found.status,
                    detail=found.detail,
                    calls_since=calls_left,
                )


def latest_runs(runs: Iterable[CheckRun], edit: TreeEdit | None) -> list[CheckRun]:
    """The runs that no later one has overtaken. A pass counts only if nothing was edited after it."""
    standing: list[CheckRun] = []
    for run in runs:
        standing = after_run(standing, run)
    passes = [run for run in standing if run.status == "passed"]
    return [_as_it_stands(run, edit, passes) for run in standing]


def after_run(standing: Sequence[CheckRun], run: CheckRun) -> list[CheckRun]:
    """A run that tested nothing leaves a failure of the same check as it was."""
    kept = [earlier for earlier in standing[-_MOST_STANDING:] if not _overtakes(run, earlier)]
    if run.status == "void" and any(_is_same(run, earlier) for earlier in kept):
        return kept
    return [*kept, run]


def replaces(status: CheckStatus, later: Coverage, earlier: Coverage) -> bool:
    """A pass answers for all that it covers. Any other result answers only for the same check."""
    if status == "void" or not later.covers(earlier):
        return False
    return status in ("passed", "stale") or earlier.covers(later)


def lapsed_detail(detail: str) -> str:
    return f"failed long ago ({detail}), and not run since"


def _overtakes(run: CheckRun, kept: CheckRun) -> bool:
    if run.status == "void":
        return kept.status != "failing" and _is_same(run, kept)
    if run.status == "failing" and kept.status == "passed" and kept.coverage.covers(run.coverage):
        return True  # a part of it fails now
    return replaces(run.status, run.coverage, kept.coverage)


def _is_same(one: CheckRun, other: CheckRun) -> bool:
    return one.coverage.covers(other.coverage) and other.coverage.covers(one.coverage)


def _passed_in_short(failure: CheckRun, later: CheckRun) -> bool:
    """A suite's quick mode leaves out only its slow tests, so the failure is in doubt."""
    in_full = replace(later.coverage, narrowing=later.coverage.narrowing - {_QUICK_MODE})
    return later.position > failure.position and in_full.covers(failure.coverage)


def _as_it_stands(run: CheckRun, edit: TreeEdit | None, passes: Sequence[CheckRun]) -> CheckRun:
    if run.status == "failing" and any(_passed_in_short(run, later) for later in passes):
        detail = f"failed ({run.detail}), and has since passed only with {_QUICK_MODE}"
        return replace(run, status="lapsed", detail=detail)
    if run.status == "failing" and run.calls_since >= LONG_AGO:
        return replace(run, status="lapsed", detail=lapsed_detail(run.detail))
    if edit is None or run.position >= edit.position:
        return run
    if run.status == "passed":
        return replace(run, status="stale", detail=f"passed ({run.detail}), but not run since {edit.name}")
    if run.status == "failing":
        return replace(run, detail=f"{run.detail}; not run since {edit.name}")
    return run
