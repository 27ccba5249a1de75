"""The checks that a handoff brought, as they stand after this session."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from hermes_common.base.text import clip_middle
from hermes_common.conversation.shell import read_line

from ...evidence.checks import LONG_AGO, CheckRun, CheckStatus, lapsed_detail, replaces
from ...evidence.coverage import coverage_of
from ...evidence.runners import SETUP, kind_of
from ..inputs import GatheredEvidence
from ..model import Carried, Check

COMMAND_CHARS = 200

_EARLIER = " (in an earlier session)"


def gate_text(check: Check) -> str:
    text = clip_middle(check.command, COMMAND_CHARS)
    if check.detail:
        text += f": {check.detail}"
    return text + _EARLIER if check.inherited else text


def earlier_checks(found: GatheredEvidence) -> Iterator[Check]:
    record = found.record
    if record is None:
        return
    project = record.conversation.session.cwd or str(found.project or "")
    calls = len(record.conversation.own_steps)
    for check in (*_known_only_as_text(found.inherited), *found.inherited.checks):
        if not _is_settled(check, record.runs, project):
            yield _aged(check, calls)


def _known_only_as_text(carried: Carried) -> Iterator[Check]:
    """Those that were typed, and all of a packet that has no `checks`."""
    structured = {gate_text(check) for check in carried.checks}
    lists: dict[CheckStatus, Sequence[str]] = {
        "failing": carried.verification.failing_gates,
        "passed": carried.verification.verified_gates,
        "unknown": carried.verification.not_run_gates,
    }
    for status, gates in lists.items():
        for gate in gates:
            if gate not in structured:
                command, _, detail = gate.removesuffix(_EARLIER).partition(": ")
                yield Check(command=command, status=status, detail=detail)


def _is_settled(check: Check, runs: Sequence[CheckRun], project: str) -> bool:
    commands = read_line(check.command, check.folder).commands
    named = [command for command in commands if kind_of(command)]
    named = named or [command for command in commands if command.program not in SETUP][:1]
    later = {(run.status, coverage_of(run.command, project)) for run in runs}
    later |= {(run.status, echoed) for run in runs if run.status == "passed" for echoed in run.echoed}
    return bool(named) and all(
        any(replaces(status, coverage, earlier) for status, coverage in later)
        for earlier in (coverage_of(command, project) for command in named)
    )


def _aged(check: Check, calls: int) -> Check:
    """A pass from another session says nothing sure about the files as they are."""
    check = replace(check, calls_since=check.calls_since + calls, inherited=True)
    if check.status == "passed":
        return replace(check, status="stale")
    if check.status == "failing" and check.calls_since >= LONG_AGO:
        return replace(check, status="lapsed", detail=lapsed_detail(check.detail or "as stated"))
    return check
