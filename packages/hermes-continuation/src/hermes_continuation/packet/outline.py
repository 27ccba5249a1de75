"""A packet as lines to review, each with who proposed it and an id that lasts."""

from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from typing import Literal

from ..brief.finding import Finding, FindingKind, flat
from .model import Brief, Check, Packet
from .released import brought_up_to_date
from .sections.earlier_checks import gate_text
from .sections.verification import ONLY_CLAIMED

Part = FindingKind | Literal["focus", "done", "check", "claim", "action"]
# command: the tool record shows it. unknown: typed, or from the project's documents, and not marked which.
Author = Literal["user", "agent", "model", "pattern", "command", "unknown"]

_ID_DIGITS = 16


@dataclass(frozen=True, kw_only=True)
class OutlineLine:
    id: str
    part: Part
    text: str
    by: Author
    status: str = ""  # a FindingStatus or a CheckStatus
    remark: str = ""
    finding: Finding | None = None
    check: Check | None = None


def outline(stored: Packet) -> list[OutlineLine]:
    packet = brought_up_to_date(stored)
    brief = packet.brief or Brief()
    findings = map(_of_finding, (*brief.findings, *packet.rules))
    lines = (*findings, *_of_task(packet, brief), *_of_checks(packet), *_of_record(packet))
    return list({line.id: line for line in lines}.values())


def finding_id(finding: Finding) -> str:
    """It stays the same when the finding ends, and when others come and go."""
    return _id(finding.kind, flat(finding.text), finding.session_id, finding.message_ids, finding.at)


def _id(*identity: object) -> str:
    return sha256(ascii(identity).encode()).hexdigest()[:_ID_DIGITS]


def _line(part: Part, text: str, by: Author, remark: str = "") -> OutlineLine:
    return OutlineLine(id=_id(part, text, remark), part=part, text=text, by=by, remark=remark)


def _of_finding(finding: Finding) -> OutlineLine:
    return OutlineLine(
        id=finding_id(finding),
        part=finding.kind,
        text=f"{finding.text} … {finding.scope}" if finding.scope else finding.text,
        by="user" if finding.by == "person" else finding.by,
        status=finding.status,
        remark=_remark_on(finding),
        finding=finding,
    )


def _remark_on(finding: Finding) -> str:
    if finding.ending:
        return "dropped by hand" if finding.ending.by_command else f"ended by “{finding.ending.text}”"
    if finding.is_boundary:
        return "do not touch"
    return f"waits for the {finding.waiting_for}" if finding.waiting_for and finding.kind == "open" else ""


def _of_task(packet: Packet, brief: Brief) -> Iterator[OutlineLine]:
    def author(text: str) -> Author:
        return "agent" if text in (*brief.agent_said, *packet.todos.completed) else "unknown"

    task = packet.task_state
    if brief.focus:
        yield _line("focus", brief.focus, "user")
    yield from (_line("open", text, author(text), "blocked") for text in task.known_blockers)
    if task.in_progress and task.in_progress != "; ".join(packet.todos.in_progress):
        yield _line("open", task.in_progress, author(task.in_progress), "in progress")
    rules = {rule.text for rule in packet.rules}
    for text in task.do_not_touch:
        if text not in rules:
            yield _line("open", text, author(text), "to be left alone")
    if task.next_recommended_task and packet.session is None and not packet.findings("next_step"):
        yield _line("next_step", task.next_recommended_task, "unknown")
    yield from (_line("done", text, author(text)) for text in task.completed_work)


def _of_checks(packet: Packet) -> Iterator[OutlineLine]:
    """Typed ones, and all of an older packet's, are known only as text."""
    for check in packet.checks:
        yield _of_check(check, "command" if check.folder or not check.inherited else "unknown")
    gates = packet.verification
    structured = {gate_text(check) for check in packet.checks}
    lists = {
        "failing": gates.failing_gates,
        "unverified": gates.not_run_gates,
        "passed": gates.verified_gates,
    }
    for status, texts in lists.items():
        for text in texts:
            if text not in structured:
                command, _, detail = text.partition(": ")
                by: Author = "agent" if text.endswith(ONLY_CLAIMED) else "unknown"
                check = Check(command=command, status=status, detail=detail)
                yield _of_check(check, "user" if text in gates.stated else by)


def _of_check(check: Check, by: Author) -> OutlineLine:
    earlier = "in an earlier session" if check.inherited else ""
    return OutlineLine(
        id=_id("check", check.command, check.folder, check.status, check.detail),
        part="check",
        text=check.command,
        by=by,
        status=check.status,
        remark=", ".join(filter(None, (check.detail, earlier))),
        check=check,
    )


def _of_record(packet: Packet) -> Iterator[OutlineLine]:
    yield from (_line("claim", claim.claim, "agent", claim.reason) for claim in packet.unsupported_claims)
    for action in packet.actions:
        yield _line("action", action.text, "command", "" if action.kind == "other" else action.kind)
