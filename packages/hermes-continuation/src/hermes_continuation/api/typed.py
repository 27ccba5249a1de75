"""What was typed into a packet, so that it outlasts bringing the packet up to date."""

from ..brief.finding import Finding, FindingKind
from ..packet.inputs import StatedValues
from ..packet.model import Brief, Packet
from ..packet.sections.earlier_checks import gate_text


def typed_values(packet: Packet) -> StatedValues:
    """All but a person's boundaries, which are rules."""
    brief = packet.brief or Brief()
    task = packet.task_state
    checks = packet.verification
    given = [finding for finding in brief.findings if _was_given(finding, packet)]
    by_person = bool(brief.focus or checks.stated) or any(finding.by == "person" for finding in given)
    by_agent = not by_person and bool(given or brief.agent_said)
    recorded = {gate_text(check) for check in packet.checks}

    def text_of(kind: FindingKind) -> str:
        return next((finding.text for finding in given if finding.kind == kind), "")

    def own(*values: str) -> tuple[str, ...]:
        return tuple(text for text in values if (text in brief.agent_said) == by_agent)

    under_way = "" if task.in_progress == "; ".join(packet.todos.in_progress) else task.in_progress
    return StatedValues(
        goal=text_of("goal"),
        next_task=text_of("next_step"),
        in_progress=under_way if own(under_way) else "",
        verified=checks.stated,
        failing=tuple(gate for gate in checks.failing_gates if gate not in recorded),
        not_run=tuple(gate for gate in checks.not_run_gates if gate not in recorded),
        completed=tuple(text for text in own(*task.completed_work) if text not in packet.todos.completed),
        blockers=own(*task.known_blockers),
        do_not_touch=own(*task.do_not_touch) if by_agent else (),
        focus=brief.focus,
        by_agent=by_agent,
    )


def typed_boundaries(packet: Packet) -> list[Finding]:
    return [rule for rule in packet.rules_in_force if rule.is_boundary and _was_given(rule, packet)]


def _was_given(finding: Finding, packet: Packet) -> bool:
    """To this packet's `create`, and not to one earlier in the chain."""
    is_value = finding.by in ("person", "agent") and finding.kind != "todo" and finding.in_force
    return is_value and finding.session_id == packet.session_id
