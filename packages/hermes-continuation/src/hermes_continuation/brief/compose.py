"""The brief as it stands: what the model read, what was typed, and guesses about the rest.

What a person typed outranks the model and the agent's arguments, which outrank a pattern.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from hermes_common.languages.detect import language_of

from . import guesses
from .finding import Finding, FindingKind, Quote, Reading, flat
from .merge import ended_once, in_doubt, merged
from .reader import Material
from .thread import Clean

_LANGUAGE_SAMPLE = 60  # of the latest messages
_LANGUAGE_CHARS = 200  # of each, since a long one is mostly pasted


@dataclass(frozen=True, kw_only=True)
class Composed:
    findings: tuple[Finding, ...] = ()  # as they may be presented now
    lasting: tuple[Finding, ...] = ()  # as a later reading is to take them up
    words: tuple[Quote, ...] = ()  # the user's
    unread: tuple[Quote, ...] = ()  # those of the requests that no model has read
    language: str = ""

    def of_kind(self, kind: FindingKind) -> list[Finding]:
        return [finding for finding in self.findings if finding.kind == kind]

    def current(self, kind: FindingKind) -> Finding | None:
        standing = [finding for finding in self.of_kind(kind) if finding.status != "ended"]
        return standing[-1] if standing else None


def compose(reading: Reading, material: Material, stated: Sequence[Finding], clean: Clean) -> Composed:
    """`stated` is what this command was given."""
    thread = material.thread
    unread = thread[reading.count :]
    requests = tuple(quote for quote in unread if quote.is_request)
    read = [finding for finding in reading.findings if not _is_overtaken(finding, material)]
    known = merged(read, material.corrections, stated)
    guessed = [*guesses.approved_plan(unread, clean), *guesses.dead_ends(unread, clean)]
    lasting = _with_goal(merged(known, guessed), _goal(known, thread, unread, stated, clean))
    shown = lasting
    if requests:
        doubted = [
            in_doubt(finding) for finding in lasting if finding.kind != "next_step" or finding in stated
        ]
        shown = merged(doubted, _new_guesses(guesses.possible_rules(unread), lasting))
    words = tuple(quote for quote in thread if quote.speaker == "user")
    sample = " ".join(quote.text[:_LANGUAGE_CHARS] for quote in words[-_LANGUAGE_SAMPLE:])
    return Composed(
        findings=ended_once(merged(shown, material.todos)),
        lasting=tuple(finding for finding in lasting if finding.kind != "next_step"),
        words=words,
        unread=requests,
        language=reading.language or language_of(sample),
    )


def _is_overtaken(finding: Finding, material: Material) -> bool:
    is_note = finding.by == "model" and finding.kind in ("fact", "decision", "open", "next_step")
    return is_note and material.grounds.contradicts(finding.text)


def _goal(
    known: Sequence[Finding],
    thread: Sequence[Quote],
    unread: Sequence[Quote],
    stated: Sequence[Finding],
    clean: Clean,
) -> list[Finding]:
    """The current one last. An understood goal gives way to a guess only when later work has begun."""
    if typed := [finding for finding in stated if finding.kind == "goal"]:
        return typed
    earlier = [finding for finding in known if finding.kind == "goal" and finding.status != "ended"][-1:]
    understood = [goal for goal in earlier if goal.by != "pattern"]
    if not earlier:
        guess = guesses.latest_request(thread, clean, only_work=False) or guesses.handoff_request(thread)
        return [guess] if guess else []
    guess = guesses.latest_request(unread, clean, only_work=bool(understood))
    return [*understood, guess] if guess else earlier


def _with_goal(findings: Sequence[Finding], goals: Sequence[Finding]) -> tuple[Finding, ...]:
    earlier = [replace(goal, status="possible") for goal in goals[:-1]]
    return (*earlier, *goals[-1:], *(finding for finding in findings if finding.kind != "goal"))


def _new_guesses(rules: Sequence[Finding], known: Sequence[Finding]) -> list[Finding]:
    seen = {flat(finding.text) for finding in known if finding.kind == "rule" and finding.status != "ended"}
    new = []
    for rule in rules:
        if flat(rule.text) not in seen:
            new.append(rule)
            seen.add(flat(rule.text))
    return new
