"""What a paraphrase is held against."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from hermes_common.languages.lists import any_wording

from ..evidence.claims import claims_made
from ..evidence.record import SessionRecord
from .identifiers import identifiers

_CLAUSE_END = re.compile(r"[.;,!。；，]\s|[。；，]| but ")
_SENDING = ("message", "job", "other")


@dataclass(frozen=True)
class Grounds:
    record: SessionRecord
    carried_over: Sequence[str]  # the texts that came from an earlier session, or with a command

    def fault_in(self, text: str, *, states_facts: bool) -> str:
        """Why the text can't be believed, or ""."""
        for name in identifiers(text):
            if name.casefold() not in self._everything:
                return f"the conversation never names {name}"
        if states_facts:
            for clause in _CLAUSE_END.split(text):
                if lacking := next(self._unproven(clause), None):
                    return f"the tool record shows no such {lacking}"
        return ""

    def without_unproven_state(self, goal: str) -> str:
        """Its first clause says what is wanted. Later ones may say how far it has come, and be wrong."""
        for mark in _CLAUSE_END.finditer(goal):
            clause = _CLAUSE_END.split(goal[mark.end() :])[0]
            if any(self._unproven(clause)):
                return goal[: mark.start()]
        return goal

    def contradicts(self, text: str) -> bool:
        """It says that tests or checks pass, which may have been so when it was written."""
        failing = {
            "test" if run.is_test else "check" for run in self.record.checks if run.status == "failing"
        }
        return any(failing.intersection(claims_made(clause)) for clause in _CLAUSE_END.split(text))

    @cached_property
    def _everything(self) -> str:
        """All that was said, passed to a tool or printed by one."""
        texts = list(self.carried_over)
        for message in self.record.conversation.messages:
            texts += [message.text, message.question, *(attached.name for attached in message.attachments)]
        for step in self.record.work_steps:
            texts += [*step.arguments, *step.places, step.output]
        return "\n".join(texts).casefold()

    def _unproven(self, clause: str) -> Iterator[str]:
        done = {effect.kind for effect in self.record.side_effects}
        for kind in claims_made(clause):
            if kind in ("test", "check"):
                if not self._passes(tests=kind == "test"):
                    yield "pass"
            elif kind not in done:
                yield kind
        sent = _sent().search(clause.casefold())
        if sent and done.isdisjoint(_SENDING) and not self._user_said(sent["verb"]):
            yield "delivery"

    def _passes(self, *, tests: bool) -> bool:
        statuses = {run.status for run in self.record.checks if run.is_test == tests}
        return "passed" in statuses and "failing" not in statuses

    def _user_said(self, verb: str) -> bool:
        return any(verb in message.text.casefold() for message in self.record.words)


@cache
def _sent() -> re.Pattern[str]:
    lead = any_wording(lambda language: language.done_wordings)
    return re.compile(rf"{lead}(?P<verb>{any_wording(lambda language: language.sent_wordings)})")
