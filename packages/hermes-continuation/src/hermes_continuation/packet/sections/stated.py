"""A command's values, as findings. The agent's are held against the conversation, as the model's are."""

from collections.abc import Iterator
from dataclasses import replace

from ...brief.finding import DroppedFinding, Finding, FindingKind
from ...brief.grounds import Grounds
from ..cleaner import Cleaner
from ..inputs import StatedValues


def verified_values(
    stated: StatedValues, grounds: Grounds | None, clean: Cleaner
) -> tuple[StatedValues, list[DroppedFinding]]:
    """With no conversation to hold them against, they all stand."""
    dropped: list[DroppedFinding] = []

    def founded(kind: str, text: str, *, states_facts: bool) -> str:
        fault = grounds.fault_in(text, states_facts=states_facts) if grounds and stated.by_agent else ""
        if fault:
            dropped.append(DroppedFinding(kind=kind, text=clean(text), reason=clean(fault)))
        return "" if fault else text

    verified = replace(
        stated,
        goal=founded("goal", stated.goal, states_facts=False),
        next_task=founded("next_step", stated.next_task, states_facts=False),
        completed=tuple(text for text in stated.completed if founded("fact", text, states_facts=True)),
    )
    return verified, dropped


def stated_findings(stated: StatedValues, session_id: str, at: str, clean: Cleaner) -> Iterator[Finding]:
    def finding(kind: FindingKind, text: str) -> Finding:
        by_whom = Finding(text=clean(text), kind=kind, status="in_force", at=at, session_id=session_id)
        return replace(by_whom, by="agent" if stated.by_agent else "person")

    if stated.goal:
        yield finding("goal", stated.goal)
    if stated.next_task:
        yield finding("next_step", stated.next_task)
    if not stated.by_agent:  # only a person's word binds
        yield from (replace(finding("rule", text), is_boundary=True) for text in stated.do_not_touch)


def agents_words(stated: StatedValues, clean: Cleaner) -> list[str]:
    given = (*stated.completed, *stated.blockers, *stated.do_not_touch, stated.in_progress)
    return [clean(text) for text in given if text and stated.by_agent]
