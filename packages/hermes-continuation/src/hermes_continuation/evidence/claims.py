"""Success that the agent claimed, and that its tool record doesn't bear out.

Where the record can't be read, nobody is accused.
"""

import re
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache

from hermes_common.languages.lists import Language, any_wording
from hermes_common.languages.talk import sentences, without_code

from .blind_spots import may_have_done_anything, may_have_shown_checks, possible_deeds
from .checks import CheckRun, StandingRuns
from .edits import Position, TreeEdit
from .record import SessionRecord

_WORDINGS: dict[str, Callable[[Language], str]] = {
    "test": lambda language: language.test_claim_wordings,
    "check": lambda language: language.check_claim_wordings,
    "commit": lambda language: language.commit_claim_wordings,
    "push": lambda language: language.push_claim_wordings,
    "pull request": lambda language: language.pull_request_claim_wordings,
    "hedge": lambda language: language.hedge_wordings,
    "whole suite": lambda language: language.whole_suite_wordings,
    "test noun": lambda language: language.test_noun_wordings,
}
_PASSES = ("test", "check")
_DEEDS = ("commit", "push", "pull request")
# Code, a quotation, or a name such as Result.Pushed.
_MENTION = re.compile(
    r"`[^`\n]{1,200}`|\"[^\"\n]{1,200}\"|“[^”\n]{1,200}”|\b[a-z]\w*(?:\.[a-z]\w*)+|^>.*", re.ASCII
)
_LINE_END = 1_000_000  # a place after every command of a line


@dataclass(frozen=True, kw_only=True)
class Inheritance:
    """What a handoff told the agent, which it may repeat."""

    has_pass: bool = False
    deeds: frozenset[str] = frozenset()


@dataclass(frozen=True)
class _Blind:
    position: Position
    hides_deeds: bool


@dataclass(frozen=True)
class _Done:
    position: Position
    kind: str


_Event = CheckRun | TreeEdit | _Blind | _Done


@dataclass
class _Knowledge:
    """What the record has shown up to some moment."""

    deeds: set[str]
    may_have_passed: bool  # out of our sight, since the last edit or failure
    runs: StandingRuns = field(default_factory=StandingRuns)  # since the last edit
    all_runs: StandingRuns = field(default_factory=StandingRuns)
    edit: str = ""  # the last one, if it came after a pass

    def learn(self, event: _Event) -> None:
        match event:
            case TreeEdit():
                if self.edit or any(run.status == "passed" for run in self.runs):
                    self.edit = event.name
                self.runs = StandingRuns()
                self.may_have_passed = False
            case CheckRun():
                self.runs.add(event)
                self.all_runs.add(event)
                if event.status == "failing":
                    self.may_have_passed = False
            case _Blind():
                self.may_have_passed = True
                if event.hides_deeds:
                    self.deeds.update(_DEEDS)
            case _Done():
                self.deeds.add(event.kind)

    def bears_out(self, kind: str, sentence: str) -> bool:
        if kind in _DEEDS:
            return kind in self.deeds
        if self.may_have_passed:
            return True
        tests = [run for run in self.runs if run.is_test]
        others = [run for run in self.runs if not run.is_test]
        if kind == "check":  # where no other check ran, passing tests bear out that "the checks pass"
            return any(map(_may_have_passed, others or tests))
        passes = [run for run in tests if _may_have_passed(run)] or list(filter(_may_hold_tests, others))
        if _pattern("whole suite").search(sentence):
            return any(not self._is_part_of_a_failure(run) for run in passes)
        return bool(passes)

    def _is_part_of_a_failure(self, run: CheckRun) -> bool:
        return run.coverage.is_partial and any(
            wider.status == "failing" for wider in self.all_runs.covering(run.coverage)
        )


def unsupported_claims(record: SessionRecord, inherited: Inheritance) -> dict[str, str]:
    """Each claim that the record up to that moment doesn't bear out, with the reason."""
    pending = deque(_events(record))
    known = _Knowledge(set(inherited.deeds), inherited.has_pass)
    found: dict[str, str] = {}
    for message in record.conversation.said("answer", "agent"):
        while pending and record.steps[pending[0].position.step].message_id < message.id:
            known.learn(pending.popleft())
        for sentence in sentences(without_code(message.text)):
            said = _MENTION.sub("code", sentence.lower())
            lacking = [kind for kind in _claims_in(said) if not known.bears_out(kind, said)]
            if lacking:
                found[sentence] = _reason(lacking, known)
    return found


def may_have_passed_unseen(record: SessionRecord, inherited: Inheritance) -> bool:
    """True if, as the record ends, a check may have passed that it doesn't show."""
    known = _Knowledge(set(), inherited.has_pass)
    for event in _events(record):
        known.learn(event)
    return known.may_have_passed


def claims_made(sentence: str) -> list[str]:
    """The kinds of success that a sentence claims."""
    return list(_claims_in(_MENTION.sub("code", sentence.lower())))


def speaks_of_tests(text: str) -> bool:
    return bool(_pattern("test noun").search(text.lower()))


def _events(record: SessionRecord) -> list[_Event]:
    """In order. A check that also edits, as `--fix` does, comes after its edit."""
    events: list[_Event] = [edit for edit in record.edits if not edit.may_be_harmless]
    events += record.runs
    events += [_Done(Position(effect.step, 0), effect.kind) for effect in record.side_effects]
    for number, step in enumerate(record.steps):
        if may_have_done_anything(step):
            events.append(_Blind(Position(number, _LINE_END), hides_deeds=True))
        elif may_have_shown_checks(step):
            events.append(_Blind(Position(number, _LINE_END), hides_deeds=False))
        events += [_Done(Position(number, 0), kind) for kind in possible_deeds(step)]
    return sorted(events, key=lambda event: event.position)


def _may_have_passed(run: CheckRun) -> bool:
    return run.status in ("passed", "unknown")


def _may_hold_tests(run: CheckRun) -> bool:
    """A target such as `make check` or `mvn verify` often runs the tests too."""
    has_general_target = not run.coverage.verbs.isdisjoint({"check", "verify", "all"})
    is_general = has_general_target or run.coverage.program == "pre-commit"
    return is_general and _may_have_passed(run) and run.coverage.program not in ("ruff", "cargo", "biome")


def _claims_in(sentence: str) -> Iterator[str]:
    for kind in (*_PASSES, *_DEEDS):
        if _pattern(kind).search(sentence) and not _pattern("hedge").search(sentence):
            yield kind


def _reason(lacking: list[str], known: _Knowledge) -> str:
    names = " or ".join(f"passing {kind}" if kind in _PASSES else kind for kind in lacking)
    if known.edit and not known.runs and all(kind in _PASSES for kind in lacking):
        return f"the tool record has no {names} since {known.edit}"
    return f"the tool record has no {names} before it"


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(any_wording(_WORDINGS[name]))
