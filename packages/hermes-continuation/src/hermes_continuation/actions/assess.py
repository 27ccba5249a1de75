"""`doctor` and `prepare`. Neither writes anything."""

import shlex
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from hermes_common.commands.table import Call, Result
from hermes_common.text import clip, one_line

from ..evidence.record import Record
from ..messages import line
from ..packet import state
from ..packet.cleaner import Cleaner
from ..packet.findings import Findings
from ..packet.typed import Typed
from ..settings import Settings
from ..watch import advisory, levels
from .gather import default_folder, gather, language_of

_INFORMATIONAL = ("task_state_available", "auto_task_state_disabled", "plugin_mode")


class Assessment(NamedTuple):
    found: Findings
    metrics: advisory.Metrics
    goal: str
    next_task: str
    report: dict[str, Any]  # 0.3's recommendation object


def doctor(call: Call[Settings]) -> Result:
    assessment = assess(call, explicit=call.args.explicit_request)
    payload = advisory.payload(assessment.metrics, call.profile.settings.advisory, language_of(call))
    data = {"success": True, "recommendation": assessment.report, "advisory": payload}
    return result(call, data, assessment.report)


def prepare(call: Call[Settings]) -> Result:
    shown = preview(call, assess(call, explicit=True, from_evidence=True))
    labels = {"goal": "proposed_goal", "next": "proposed_next_task", "folder": "output_dir"}
    facts = [(label, shown[key]) for label, key in labels.items() if shown[key]]
    facts += [(key, gate) for key, gates in shown["verification"].items() for gate in gates[-5:]]
    details = [
        line(f"label.{label}", value=clip(one_line(value), 300)).text(language_of(call))
        for label, value in facts
    ]
    return result(call, {"success": True, "preview": shown}, shown, details)


def assess(call: Call[Settings], *, explicit: bool, from_evidence: bool = False) -> Assessment:
    """Every session has a goal, so only a typed one makes the level `prepare`, unless `from_evidence`."""
    typed, clean = Typed.from_arguments(call.args), Cleaner()
    found = gather(call, documents=not call.args.no_auto_task_state)
    record = found.record
    clean(typed.text)
    redactions, blocked = clean.redactions, typed.holds_private_key
    gates = state.verification_section(typed, record, clean)
    goal, next_task = clean(typed.goal), clean(typed.next)
    if from_evidence:
        goal = state.goal_of(typed, record, clean)
        next_task = state.task_section(typed, record, found.documents, found.repo, clean)[
            "next_recommended_task"
        ]
    metrics = advisory.measure(record) if record else advisory.Metrics()
    asked = {
        "private_key_detected": blocked,
        "sensitive_value_redacted": redactions and not blocked,
        "explicit_request": explicit,
        "auto_task_state_disabled": call.args.no_auto_task_state,
        "dialogue_context_found": record,
        "dialogue_context_unavailable": call.place.in_chat and not record and not call.args.no_session,
        "missing_required_prepare_input": bool(goal) != bool(next_task) or (from_evidence and not goal),
    }
    signals = [
        *(name for name, present in asked.items() if present),
        *levels.state_signals(found.repo if found.project else None, gates, found.documents),
        *advisory.signals(metrics, call.profile.settings.advisory),
    ]
    level = levels.level(signals, has_goal_and_next=bool(goal and next_task))
    as_data = call.args.json or typed.by_agent  # a person is shown no excerpts
    hidden = {"path": "[REDACTED]", "git_available": False, "changed_files": []}
    report = {
        **verdict(call, level, signals),
        "safe_create_command": _create_command(call, typed, found, clean) if level == "prepare" else None,
        "repo": hidden if blocked else state.repo_section(found.project, found.repo, clean),
        "verification": gates,
        "task_state_available": bool(found.documents),
        "redaction_count": redactions,
        "dialogue_context": _dialogue(record, clean) if record and not blocked and as_data else {},
    }
    return Assessment(found, metrics, goal, next_task, report)


def verdict(call: Call[Settings], level: str, signals: Sequence[str]) -> dict[str, Any]:
    def say(key: str) -> str:
        return line(key, prefix=call.place.prefix).text(language_of(call))

    explained = [name for name in signals if name not in _INFORMATIONAL and not name.startswith("dialogue")]
    return {
        "level": level,
        "summary": say(f"summary.{level}"),
        "recommendation": say(f"advice.{level}"),
        "reasons": [say(f"signal.{name}") for name in explained],
        "blockers": [say("signal.private_key_detected")] if level == "block" else [],
        "signals": list(signals),
    }


def preview(call: Call[Settings], assessment: Assessment) -> dict[str, Any]:
    report, found = assessment.report, assessment.found
    blocked, dialogue = report["level"] == "block", report["dialogue_context"]
    present = [name for name in ("failing", "not_run", "verified") if report["verification"][f"{name}_gates"]]
    proposed = {
        "proposed_goal": assessment.goal,
        "proposed_next_task": assessment.next_task,
        "repo_path": str(found.project or ""),
        "output_dir": str(default_folder(call, found.project)),
    }
    return {
        **{key: value for key, value in report.items() if key not in ("repo", "redaction_count")},
        **(dict.fromkeys(proposed) if blocked else proposed),
        "safety_status": "blocked" if blocked else "safe",
        "safety": {
            "blocked": blocked,
            "blockers": report["blockers"],
            "redaction_count": report["redaction_count"],
        },
        "verification_status": [*present, "not_provided"][0],
        "would_write": False,
        "dialogue_context": {
            "found": bool(dialogue),
            "session_title": dialogue.get("session_title"),
            "message_count": dialogue.get("message_count", 0),
            "summary": dialogue.get("conversation_summary", ""),
        },
    }


def result(
    call: Call[Settings], data: Mapping[str, Any], report: Mapping[str, Any], details: Sequence[str] = ()
) -> Result:
    lead = [
        f"{report['summary']} ({report['level']})",
        *(f"- {reason}" for reason in report["reasons"]),
        report["recommendation"],
    ]
    command = [] if call.place.in_chat else [report["safe_create_command"]]
    text = "\n".join(filter(None, (*details, *command)))
    return Result(data, text, "\n".join(lead), exit_code=2 if report["level"] == "block" else 0)


def _create_command(call: Call[Settings], typed: Typed, found: Findings, clean: Cleaner) -> str:
    file = getattr(call.args, "from")
    pairs = [
        ("--repo", str(found.project or "")),
        ("--goal", typed.goal),
        ("--next", typed.next),
        ("--in-progress", typed.in_progress),
        *(("--verified", gate) for gate in typed.verified),
        ("--from", file or ""),
        ("--session", found.record.conversation.session.id if found.record else ""),
    ]
    words = ["hermes-handoff", "create"]
    for flag, value in ((flag, clean(value)) for flag, value in pairs if value):
        words += [f"{flag}={value}"] if value.startswith("-") else [flag, value]
    return shlex.join(
        words
        + ["--auto-task-state"] * (not call.args.no_auto_task_state)
        + ["--no-session"] * call.args.no_session
    )


def _dialogue(record: Record, clean: Cleaner) -> dict[str, Any]:
    conversation = record.conversation
    latest = conversation.said("person", "answer")[-6:]
    asked, answered = ("".join(m.text for m in conversation.said(kind)[-1:]) for kind in ("person", "answer"))
    return {
        "found": True,
        "session_id": conversation.session.id,
        "session_title": conversation.session.title and clean(conversation.session.title),
        "message_count": len(conversation.messages),
        "conversation_summary": "\n".join(
            f"{'user' if m.kind == 'person' else 'assistant'}: {one_line(clean(m.text, 200))}" for m in latest
        ),
        "signals": {
            "user_turn_count": len(record.words),
            "last_user_request": clean(asked, 300),
            "last_ai_response_excerpt": clean(answered, 300),
            "tools_used": sorted({step.tool for step in record.steps}),
            "has_recent_conversation": bool(latest),
        },
        "error": None,
    }
