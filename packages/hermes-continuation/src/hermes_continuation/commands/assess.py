"""`prepare`, `doctor` and `watch`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from hermes_common.base.errors import UserError
from hermes_common.base.records import JsonObject
from hermes_common.base.text import clip, join_lines, one_line
from hermes_common.commands.command import Invocation, Result, command
from hermes_common.commands.options import option

from ..settings import Settings
from .options import EvidenceOptions, phrases_for

if TYPE_CHECKING:
    from ..api.assess import Assessment
    from ..compat.reports import Explanation
    from ..phrases import Phrases

_GATES_SHOWN = 5  # of each kind
_FACT_CHARS = 300
_BLOCKED = 2  # the exit code


@dataclass(frozen=True, kw_only=True)
class DoctorOptions(EvidenceOptions):
    explicit_request: bool = option(False, "The user asked for a handoff.", tool_name="explicit_request")


@dataclass(frozen=True, kw_only=True)
class WatchOptions(DoctorOptions):
    tool_calls: int | None = option(None, "Default: the session's.", value="N", tool_name="tool_calls")
    elapsed_minutes: int | None = option(
        None, "Default: the session's active minutes.", value="N", tool_name="elapsed_minutes"
    )
    dirty_threshold: int = option(1, "Changed files that count.", value="N", tool_name="dirty_threshold")
    all: bool = option(False, "Print a notice for each of watch_repos that is due.", terminal_only=True)
    trigger: str = option("cli", "What the log says started --all: cli or cron.", value="NAME")


def prepare(call: Invocation[Settings], options: EvidenceOptions) -> Result:
    """Preview a handoff. Writes nothing."""
    from ..compat.reports import explain, preview_json

    assessment = _assess(call, options, explicit=True, from_evidence=True)
    phrases = phrases_for(call, options.locale)
    explanation = explain(assessment.level, assessment.signals, phrases, call.place.prefix)
    data = {"success": True, "preview": preview_json(assessment, explanation)}
    return _result(call, data, assessment, explanation, phrases, list(_facts(assessment, phrases)))


def doctor(call: Invocation[Settings], options: DoctorOptions) -> Result:
    """Say whether a handoff is due, and why. Writes nothing."""
    from ..compat.advisory import advisory_json
    from ..compat.reports import explain, recommendation_json

    assessment = _assess(call, options, explicit=options.explicit_request)
    phrases = phrases_for(call, options.locale)
    explanation = explain(assessment.level, assessment.signals, phrases, call.place.prefix)
    data = {
        "success": True,
        "recommendation": recommendation_json(assessment, explanation),
        "advisory": advisory_json(assessment.due, phrases),
    }
    return _result(call, data, assessment, explanation, phrases)


def watch(call: Invocation[Settings], options: WatchOptions) -> Result:
    """Check tool calls, minutes and changed files against the thresholds."""
    from ..api.assess import check_thresholds
    from ..compat.reports import explain, preview_json, recommendation_json

    if options.all:
        return _watch_all(call, options)
    assessment = _assess(call, options, explicit=options.explicit_request)
    check = check_thresholds(
        call.profile,
        assessment,
        tool_calls=options.tool_calls,
        minutes=options.elapsed_minutes,
        dirty_threshold=options.dirty_threshold,
    )
    phrases = phrases_for(call, options.locale)
    explanation = explain(check.level, (*assessment.signals, *check.reached), phrases, call.place.prefix)
    preview = None
    if check.level == "prepare":
        preview = preview_json(
            assessment, explain(assessment.level, assessment.signals, phrases, call.place.prefix)
        )
    data = {
        "success": True,
        "level": check.level,
        "watch_signals": check.reached,
        "recommendation": recommendation_json(assessment, explanation),
        "preview": preview,
        "would_write": False,
        "metrics": {
            "tool_calls": check.tool_calls,
            "elapsed_minutes": check.minutes,
            "changed_files": check.changed_files,
        },
    }
    counts = phrases.watch.counts.format(
        calls=check.tool_calls, minutes=check.minutes, files=check.changed_files
    )
    return _result(call, data, assessment, explanation, phrases, [counts])


def _watch_all(call: Invocation[Settings], options: WatchOptions) -> Result:
    from ..api.away import watch_projects
    from ..wording import away_notice

    phrases = phrases_for(call, options.locale)
    if options.trigger not in ("cli", "cron"):
        raise UserError("--trigger must be cli or cron.")
    found = watch_projects(call.profile, options.trigger)
    notices = [away_notice(notice.size, notice.changed_files, phrases) for notice in found.notices]
    warnings = found.problems if call.profile.settings.watch_repos else [phrases.watch.no_repos]
    return Result({"success": True, "notices": notices}, lead="\n\n".join(notices), warnings=warnings)


def _assess(
    call: Invocation[Settings], options: EvidenceOptions, *, explicit: bool, from_evidence: bool = False
) -> "Assessment":
    from ..api.assess import assess

    scope = options.scope(call.place, documents_by_default=True)
    stated = options.stated(call.place)
    return assess(call.profile, call.caller, scope, stated, explicit=explicit, from_evidence=from_evidence)


def _facts(assessment: "Assessment", phrases: "Phrases") -> Iterator[str]:
    from .glance import goal_phrase

    label = phrases.label

    def facts(phrase: str, *values: str) -> list[str]:
        return [phrase.format(value=clip(one_line(value), _FACT_CHARS)) for value in values if value]

    if not assessment.is_blocked:
        if assessment.goal:
            goal = clip(one_line(assessment.goal), _FACT_CHARS)
            yield goal_phrase(assessment.goal_finding, phrases.glance).format(text=goal)
        yield from facts(label.next, assessment.next_task)
        yield from facts(label.folder, str(assessment.folder))
    gates = assessment.verification
    yield from facts(label.verified_gates, *gates.verified_gates[-_GATES_SHOWN:])
    yield from facts(label.failing_gates, *gates.failing_gates[-_GATES_SHOWN:])
    yield from facts(label.not_run_gates, *gates.not_run_gates[-_GATES_SHOWN:])


def _result(
    call: Invocation[Settings],
    data: JsonObject,
    assessment: "Assessment",
    explanation: "Explanation",
    phrases: "Phrases",
    details: Sequence[str] = (),
) -> Result:
    from ..compat.reports import create_command
    from .origin import report_origin

    lead = join_lines(
        explanation.summary,
        *(f"- {reason}" for reason in explanation.reasons),
        explanation.recommendation,
    )
    command_line = None if call.place.in_chat else create_command(assessment)
    text = join_lines(*details, command_line or "")
    warnings = report_origin(assessment.origin, assessment.repo, call.place, phrases.origin)
    return Result(data, text, lead, warnings, exit_code=_BLOCKED if assessment.is_blocked else 0)


PREPARE = command("prepare", prepare, EvidenceOptions, examples=("prepare",))
DOCTOR = command("doctor", doctor, DoctorOptions, examples=("doctor", "doctor --json"))
WATCH = command("watch", watch, WatchOptions, examples=("watch", "watch --all"))
