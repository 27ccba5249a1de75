"""Which checks passed, which fail, and which are still to run."""

from collections.abc import Iterable, Sequence

from ...evidence.checks import CheckRun, CheckStatus
from ...evidence.record import SessionRecord
from ..cleaner import Cleaner, unique
from ..inputs import GatheredEvidence, StatedValues
from ..model import Verification

_EARLIER = " (in an earlier session)"
_COMMAND_CHARS = 200
_DETAIL_CHARS = 240


def verification(stated: StatedValues, found: GatheredEvidence, clean: Cleaner) -> Verification:
    checks = found.record.checks if found.record else []
    earlier = found.inherited.verification
    unproven = unproven_passes(stated, found.record)
    overruled = {*stated.failing, *stated.not_run}
    if not stated.by_agent:
        overruled.update(stated.verified)

    def label(run: CheckRun) -> str:
        return f"{clean(run.command.typed, _COMMAND_CHARS)}: "

    def recorded(*statuses: CheckStatus) -> list[str]:
        runs = [run for run in checks if run.status in statuses and run.command.typed not in overruled]
        return [label(run) + clean(run.detail, _DETAIL_CHARS) for run in runs]

    run_again = tuple(map(label, checks))

    def untried(gates: Iterable[str]) -> list[str]:
        return [gate.removesuffix(_EARLIER) + _EARLIER for gate in gates if not gate.startswith(run_again)]

    believed = [clean(claim) for claim in stated.verified if claim not in unproven]
    only_claimed = [
        f"{clean(claim)}: only claimed by the agent" for claim in unproven if not _about(claim, checks)
    ]
    return Verification(
        verified_gates=unique([*believed, *recorded("passed")]),
        failing_gates=unique(
            [*map(clean, stated.failing), *untried(earlier.failing_gates), *recorded("failing")]
        ),
        not_run_gates=unique(
            [
                *map(clean, stated.not_run),
                *only_claimed,
                *untried(earlier.verified_gates),
                *untried(earlier.not_run_gates),
                *recorded("stale", "unknown"),
            ]
        ),
    )


def unproven_passes(stated: StatedValues, record: SessionRecord | None) -> list[str]:
    """Checks that the agent calls verified and its record doesn't. With no work on record, it is believed."""
    if not (stated.by_agent and record and record.work_steps):
        return []
    return [
        claim
        for claim in stated.verified
        if not any(run.status == "passed" for run in _about(claim, record.checks))
    ]


def _about(claim: str, checks: Sequence[CheckRun]) -> list[CheckRun]:
    claim = claim.casefold()

    def is_named(run: CheckRun) -> bool:
        command = run.command.typed.casefold()
        return command in claim or claim in command

    return list(filter(is_named, checks)) or [run for run in checks if run.is_test and "test" in claim]
