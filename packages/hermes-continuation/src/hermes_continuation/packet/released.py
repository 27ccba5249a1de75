"""Packets of schema 0.2.0, and what they carried. Patterns found their rules, so those don't bind."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from hermes_common.base.records import JsonObject, from_json

from ..brief.finding import Finding, Quote
from .model import Brief, Carried, DeadEnd, Packet

RELEASED_SCHEMA = "0.2.0"


@dataclass(frozen=True, kw_only=True)
class _Findings:
    """Under the names that a packet's `carried` had for them."""

    goal: str = ""
    rules: tuple[Finding, ...] = ()
    do_not_touch: tuple[str, ...] = ()
    decisions: tuple[str, ...] = ()
    dead_ends: tuple[DeadEnd, ...] = ()


def brought_up_to_date(packet: Packet) -> Packet:
    """Its stored prompt is left as it is."""
    if packet.brief:
        return packet
    old = _Findings(
        goal=packet.current_goal,
        rules=packet.rules,
        do_not_touch=packet.task_state.do_not_touch,
        decisions=packet.decisions,
        dead_ends=packet.dead_ends,
    )
    typed = _typed_boundaries(old, packet.session_id)
    words = _with_rules(packet.user_words, packet.rules)
    return replace(
        packet,
        rules=(*packet.rules, *typed),
        user_words=words,
        task_state=replace(packet.task_state, do_not_touch=tuple(rule.text for rule in typed)),
        brief=Brief(findings=tuple(_others(old, words)), unread=len(words), key=packet.session_id),
    )


def carried_from(stored: JsonObject, user_words: Sequence[Quote]) -> Carried:
    """`user_words` are from the packet's file. They let a model see what became of a rule."""
    carried = from_json(Carried, stored)
    old = from_json(_Findings, stored)
    words = _with_rules(user_words, old.rules)
    session_id = carried.session_ids[-1] if carried.session_ids else ""
    findings = (*_others(old, words), *_typed_boundaries(old, session_id))
    return replace(carried, findings=findings, words=words, do_not_touch=())


def is_released(carried: JsonObject) -> bool:
    return "findings" not in carried


def _typed_boundaries(old: _Findings, session_id: str) -> list[Finding]:
    guessed = {rule.text.casefold() for rule in old.rules}
    return [
        Finding(text=text, session_id=session_id, by="person", status="in_force", is_boundary=True)
        for text in old.do_not_touch
        if text.casefold() not in guessed
    ]


def _with_rules(words: Sequence[Quote], rules: Sequence[Finding]) -> tuple[Quote, ...]:
    """A rule from an earlier session of the chain has no message here, so it stands for one."""
    said = "\n".join(quote.text for quote in words)
    earlier = [
        Quote(text=rule.text, at=rule.at, session_id=rule.session_id)
        for rule in rules
        if rule.text not in said
    ]
    return tuple(replace(quote, message_id=place) for place, quote in enumerate((*earlier, *words), 1))


def _others(old: _Findings, words: Sequence[Quote]) -> Iterator[Finding]:
    source = next((quote for quote in words if old.goal in quote.text), None)
    if old.goal and source:
        yield Finding(
            text=old.goal,
            kind="goal",
            at=source.at,
            session_id=source.session_id,
            message_ids=(source.message_id,),
        )
    elif old.goal:
        yield Finding(text=old.goal, kind="goal", by="person", status="in_force")
    yield from (Finding(text=text, kind="decision", by="model") for text in old.decisions)
    for end in old.dead_ends:
        by_model = end.by == "model"
        yield Finding(
            text=end.text,
            kind="dead_end",
            at=end.at,
            session_id=end.session_id,
            by="model" if by_model else "pattern",
        )
