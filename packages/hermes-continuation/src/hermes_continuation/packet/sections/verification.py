"""Which checks passed, which fail, and which are still to run."""

import re
from collections.abc import Sequence

from hermes_common.conversation.shell import read_line

from ...evidence.checks import CheckRun
from ...evidence.claims import speaks_of_tests
from ...evidence.coverage import coverage_of
from ...evidence.runners import kind_of
from ..cleaner import Cleaner, unique
from ..inputs import GatheredEvidence, StatedValues
from ..model import Check, Verification
from .earlier_checks import COMMAND_CHARS, earlier_checks, gate_text

ONLY_CLAIMED = "only claimed by the agent"
STORED_COMMAND_CHARS = 2000

_DETAIL_CHARS = 400
_MOST_CHECKS = 300


def verification(stated: StatedValues, found: GatheredEvidence, clean: Cleaner) -> Verification:
    """Only the record verifies, and a person. What the agent passes to a tool never does."""
    standing = checks(stated, found, clean)
    by_person = () if stated.by_agent else unique(map(clean, stated.verified))
    runs = found.record.checks if found.record else []
    only_claimed = [
        f"{clean(claim, COMMAND_CHARS)}: {ONLY_CLAIMED}"
        for claim in unproven_passes(stated, found)
        if not runs_named(claim, runs)
    ]

    def gates(*statuses: str) -> list[str]:
        return [gate_text(check) for check in standing if check.status in statuses]

    return Verification(
        verified_gates=unique([*by_person, *gates("passed")]),
        failing_gates=unique([*map(clean, stated.failing), *gates("failing")]),
        not_run_gates=unique(
            [*map(clean, stated.not_run), *only_claimed, *gates("stale", "lapsed", "unknown", "void")]
        ),
        stated=by_person,
    )


def checks(stated: StatedValues, found: GatheredEvidence, clean: Cleaner) -> tuple[Check, ...]:
    """The session's own, after those handed to it that it has not settled."""
    own = [
        Check(
            command=clean(run.command.typed, STORED_COMMAND_CHARS),
            folder=clean(run.command.cwd),
            status=run.status,
            detail=clean(run.detail, _DETAIL_CHARS),
            calls_since=run.calls_since,
        )
        for run in (found.record.checks if found.record else [])
    ]
    standing = [check for check in (*earlier_checks(found), *own) if not _is_overruled(check, stated)]
    return tuple(standing[-_MOST_CHECKS:])


def unproven_passes(stated: StatedValues, found: GatheredEvidence) -> list[str]:
    """Checks that the agent calls verified and its record doesn't."""
    if not stated.by_agent:
        return []
    runs = found.record.checks if found.record else []
    return [
        claim
        for claim in stated.verified
        if not any(run.status == "passed" for run in runs_named(claim, runs))
    ]


def runs_named(claim: str, runs: Sequence[CheckRun]) -> list[CheckRun]:
    """By its command, or in words."""
    commands = read_line(claim.partition(": ")[0]).commands
    if checks_named := [command for command in commands if kind_of(command)]:
        covering = [
            run
            for run in runs
            if any(run.coverage.covers(coverage_of(command, run.command.cwd)) for command in checks_named)
        ]
        if covering:
            return covering
    words = set(re.findall(r"[\w-]+", claim.casefold()))
    by_name = [run for run in runs if not words.isdisjoint({run.command.program, *_own_verbs(run)})]
    return by_name or [run for run in runs if run.is_test and speaks_of_tests(claim)]


def _own_verbs(run: CheckRun) -> frozenset[str]:
    """Those that say what it checks."""
    return run.coverage.verbs.intersection({"lint", "vet", "clippy", "typecheck"})


def _is_overruled(check: Check, stated: StatedValues) -> bool:
    """The agent may doubt a pass, but can't talk a failure away."""
    if stated.by_agent:
        return check.status == "passed" and check.command in (*stated.failing, *stated.not_run)
    return check.command in (*stated.verified, *stated.failing, *stated.not_run)
