"""The one verifier. A wrong order does more harm than a missing one, so what can't be shown is dropped."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from hermes_common.base.excerpt import excerpt, line_excerpt
from hermes_common.languages.lists import any_wording
from hermes_common.languages.stems import subject_words
from hermes_common.languages.talk import is_small_talk

from .finding import DroppedFinding, Ending, Finding, Quote, flat
from .grounds import Grounds
from .merge import is_requoted
from .question import Question
from .quotation import exact_words
from .reply import Cited, Closing, Proposal, Reply

_NOTE_CHARS = 400
_PLAN_CHARS = 1500
_SHORTEST_RULE = 3
_COMMAND = re.compile(r"/[\w-]+(?: \w+)?")  # such as "/approve always"


class _Unfounded(Exception):
    """Says why."""


@dataclass
class Verified:
    findings: list[Finding] = field(default_factory=list)
    changed: dict[Finding, Finding] = field(default_factory=dict)  # earlier notes, and what they become
    dropped: list[DroppedFinding] = field(default_factory=list)
    cites_the_user: bool = False  # its goal does, so the model has at least read the material


def verify(reply: Reply, asked: Question, grounds: Grounds, known_rules: Sequence[Finding]) -> Verified:
    """`known_rules` has those that ended too, which the model isn't shown."""
    verifier = _Verifier(asked, grounds, known_rules)
    for closing in reply.closings:
        verifier.close(closing)
    for proposal in reply.proposals:
        verifier.judge(proposal)
    return verifier.result


class _Verifier:
    def __init__(self, asked: Question, grounds: Grounds, known_rules: Sequence[Finding]) -> None:
        self.result = Verified()
        self._asked = asked
        self._grounds = grounds
        self._known_rules = known_rules

    def judge(self, proposal: Proposal) -> None:
        try:
            if not any(character.isalnum() for character in proposal.says.text):
                raise _Unfounded("it has no words")  # a small model may copy the "..." of the reply's form
            finding = self._rule(proposal) if proposal.kind == "rule" else self._paraphrase(proposal)
        except _Unfounded as why:
            self._drop(proposal.kind, proposal.says.text, str(why))
            return
        if not self._is_repeat(finding):
            self.result.findings.append(finding)

    def close(self, closing: Closing) -> None:
        note = self._asked.notes.get(closing.note or 0)
        try:
            if note is None:
                raise _Unfounded("it closes a note that doesn't exist")
            if note.kind == "rule":
                self.result.changed[note] = self._ended(note, closing.because, after=0)
            else:
                self.result.changed[note] = replace(
                    note, status="ended", ending=self._shown_by(closing.because)
                )
        except _Unfounded as why:
            self._drop("ending", note.text if note else closing.because.text, str(why))

    def _is_repeat(self, finding: Finding) -> bool:
        """Quoting a rule again, however it is cut, neither doubles it nor brings it back.

        A rule that this reply closes is another matter: a part of it may be kept.
        """
        if finding.kind == "rule":
            known = [rule for rule in self._known_rules if rule not in self.result.changed]
            wider = [rule for rule in self._rules_found if len(rule.text) >= len(finding.text)]
            return finding.in_force and any(is_requoted(finding, rule) for rule in (*known, *wider))
        said = {flat(other.text) for other in self.result.findings}
        return finding.kind != "next_step" and flat(finding.text) in said

    @property
    def _rules_found(self) -> list[Finding]:
        return [finding for finding in self.result.findings if finding.kind == "rule" and finding.in_force]

    def _drop(self, kind: str, text: str, reason: str) -> None:
        shown = line_excerpt(text, _NOTE_CHARS)
        self.result.dropped.append(DroppedFinding(kind=kind, text=shown, reason=excerpt(reason, _NOTE_CHARS)))

    def _cited(self, cited: Cited) -> dict[int, Quote]:
        """By number, in order. A note stands for the message that it rests on."""
        if not cited.cites:
            raise _Unfounded("it cites no message")
        found = {}
        for number in sorted(number or 0 for number in cited.cites):
            if number in self._asked.notes:
                found[number] = _as_quote(self._asked.notes[number])
            elif number in self._asked.quotes:
                found[number] = self._asked.quotes[number]
            else:
                raise _Unfounded("it cites a message that doesn't exist")
        return found

    def _rule(self, proposal: Proposal) -> Finding:
        for number, source in self._cited(proposal.says).items():
            if not source.can_bind or _COMMAND.fullmatch(source.text):
                continue
            words = exact_words(proposal.says.text, source.text)
            if len(words) >= _SHORTEST_RULE and not is_small_talk(words):
                rule = _resting_on(Finding(text=words, by="model", status="in_force"), [source])
                if note := self._asked.notes.get(number):  # a part of it binds no more than the whole did
                    rule = replace(rule, scope=note.scope, status=note.status, is_boundary=note.is_boundary)
                else:
                    rule = self._with_scope(rule, proposal.scope, source)
                return self._unless_ended(rule, proposal.ended_by, number)
        raise _Unfounded("those aren't the user's own words in the message that it cites")

    def _with_scope(self, rule: Finding, scope: str, source: Quote) -> Finding:
        """A rule whose limits can't be quoted would bind more widely than it was meant to."""
        if flat(scope) in flat(rule.text):
            return rule
        if words := exact_words(scope, source.text):
            return replace(rule, scope=words)
        self._drop("scope", scope, "those aren't the user's own words in the rule's message")
        return replace(rule, status="possible")

    def _unless_ended(self, rule: Finding, ended_by: Cited | None, number: int) -> Finding:
        try:
            return self._ended(rule, ended_by, after=number) if ended_by else rule
        except _Unfounded as why:
            self._drop("ending", rule.text, str(why))
            return replace(rule, status="possible")

    def _ended(self, rule: Finding, because: Cited, *, after: int) -> Finding:
        """Where a later message of the user's is cited but misquoted, the rule is left in doubt."""
        later = [
            quote
            for number, quote in self._cited(because).items()
            if number >= after and number in self._asked.quotes and quote.can_bind and _follows(quote, rule)
        ]
        if not later:
            raise _Unfounded("only a later message of the user's can end a rule")
        for quote in later:
            if words := exact_words(because.text, quote.text):
                return replace(rule, status="ended", ending=_ending(words, quote))
        self._drop("ending", rule.text, "the words that would end it aren't in the message that it cites")
        return replace(rule, status="possible")

    def _shown_by(self, because: Cited) -> Ending:
        last = list(self._cited(because).values())[-1]
        return _ending(line_excerpt(last.text, _NOTE_CHARS) or "…", last)

    def _paraphrase(self, proposal: Proposal) -> Finding:
        kind = proposal.kind
        sources = list(self._cited(proposal.says).values())
        if kind in ("goal", "plan") and not any(map(_is_the_users, sources)):
            raise _Unfounded("it cites nothing that the user asked for or approved")
        self.result.cites_the_user |= kind == "goal"
        said = proposal.says.text
        text = excerpt(said, _PLAN_CHARS) if kind == "plan" else line_excerpt(said, _NOTE_CHARS)
        if kind == "goal":
            text = self._grounds.without_unproven_state(text)
        if fault := self._grounds.fault_in(text, states_facts=kind not in ("goal", "plan")):
            raise _Unfounded(fault)
        if _is_misattributed(text, sources):
            raise _Unfounded("the user didn't ask for that in the messages that it cites")
        finding = Finding(text=text, kind=kind, by="model", status="in_force")
        if kind == "open":
            finding = replace(finding, waiting_for="user" if proposal.waiting_for == "user" else "agent")
        return _resting_on(finding, sources)


def _resting_on(finding: Finding, sources: Sequence[Quote]) -> Finding:
    last = sources[-1]
    ids = [
        source.message_id for source in sources if source.session_id == last.session_id and source.message_id
    ]
    return replace(finding, at=last.at, session_id=last.session_id, message_ids=tuple(dict.fromkeys(ids)))


def _as_quote(note: Finding) -> Quote:
    return Quote(
        text=note.text,
        at=note.at,
        session_id=note.session_id,
        message_id=note.message_ids[-1] if note.message_ids else 0,
        speaker="user" if note.kind == "rule" else "task" if note.kind in ("goal", "plan") else "answer",
    )


def _ending(words: str, quote: Quote) -> Ending:
    return Ending(text=words, at=quote.at, session_id=quote.session_id, message_id=quote.message_id)


def _follows(quote: Quote, rule: Finding) -> bool:
    if quote.session_id == rule.session_id and rule.message_ids:
        return quote.message_id > rule.message_ids[-1]
    return not quote.at or quote.moment >= rule.moment


def _is_misattributed(text: str, sources: Sequence[Quote]) -> bool:
    """It says that the user asked for something, and nothing that it cites is about that."""
    attribution = _attribution().search(text.lower())
    if attribution is None:
        return False
    asked = subject_words(text[attribution.end() :]) or subject_words(text[: attribution.start()])
    return bool(asked) and (not any(map(_is_the_users, sources)) or asked.isdisjoint(_subjects(sources)))


def _is_the_users(quote: Quote) -> bool:
    return quote.is_request or quote.speaker == "plan"


def _subjects(quotes: Sequence[Quote]) -> set[str]:
    return subject_words(" ".join(f"{quote.answers} {quote.text}" for quote in quotes))


@cache
def _attribution() -> re.Pattern[str]:
    return re.compile(any_wording(lambda language: language.attribution_wordings))
