"""What was said: the user's words, their rules, the agent's answers and the dead ends."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import tzinfo

from hermes_common.base.clock import local
from hermes_common.conversation.messages import Message
from hermes_common.languages.talk import is_small_talk

from ...brief.dead_ends import dead_ends
from ...brief.rules import find_rules
from ...evidence.record import SessionRecord
from ..cleaner import Cleaner
from ..model import DeadEnd, Quote, Rule

_MOST_RULES = 200
_MOST_RULES_WITH_TIES = 400
_MOST_DEAD_ENDS = 300
_DEAD_END_CHARS = 400
_MOST_EARLIER_ANSWERS = 12
_EARLIER_ANSWER_CHARS = 3000
_LAST_ANSWER_CHARS = 6000
_WORDS_CHARS = 1_000_000
_JSON_CHARS_PER_QUOTE = 150
_RECENT_WORDS = 20


@dataclass(frozen=True)
class Quoter:
    record: SessionRecord
    zone: tzinfo | None
    clean: Cleaner

    def user_words(self) -> tuple[Quote, ...]:
        """The latest that fit."""
        quotes = [self._quote(self.clean(message.text), message) for message in self.record.words]
        kept = []
        room = _WORDS_CHARS
        for quote in reversed(quotes):
            room -= len(quote.text) + _JSON_CHARS_PER_QUOTE
            if room < 0:
                break
            kept.append(quote)
        return tuple(reversed(kept))

    def last_answer(self) -> str | None:
        answers = self.record.conversation.said("answer")
        return self.clean(answers[-1].text, _LAST_ANSWER_CHARS) if answers else None

    def earlier_answers(self) -> tuple[Quote, ...]:
        earlier = self.record.conversation.said("answer")[:-1]
        return tuple(
            self._quote(self.clean(message.text, _EARLIER_ANSWER_CHARS), message)
            for message in earlier[-_MOST_EARLIER_ANSWERS:]
            if not is_small_talk(message.text)
        )

    def rules(self, inherited: Sequence[Rule]) -> tuple[Rule, ...]:
        """Inherited ones, then this conversation's, in the order they were said."""
        found = {rule.text.casefold(): rule for rule in inherited}
        messages = {self.clean(message.text): message for message in self.record.words}
        for said in sorted(messages, key=lambda said: messages[said].at):
            at = self._time(messages[said])
            for text, weight in find_rules(said):
                found.pop(text.casefold(), None)
                found[text.casefold()] = Rule(
                    text=text, at=at, session_id=self.record.session_id, weight=round(weight, 2)
                )
        weights = sorted((rule.weight for rule in found.values()), reverse=True)
        least = min(weights[:_MOST_RULES], default=0)
        kept = tuple(rule for rule in found.values() if rule.weight >= least)
        return kept[-_MOST_RULES_WITH_TIES:]

    def dead_ends(self, inherited: Sequence[DeadEnd], by_model: Sequence[str]) -> tuple[DeadEnd, ...]:
        """One that is repeated keeps its first telling, in the place of its last."""
        session_id = self.record.session_id
        told = list(inherited)
        for message, text in dead_ends(self.record.conversation.messages):
            by = "user" if message.kind == "person" else "agent"
            cleaned = self.clean(text, _DEAD_END_CHARS)
            told.append(DeadEnd(text=cleaned, at=self._time(message), session_id=session_id, by=by))
        told += [DeadEnd(text=text, session_id=session_id, by="model") for text in by_model]
        found: dict[str, DeadEnd] = {}
        for dead_end in told:
            first = found.pop(dead_end.text.casefold(), dead_end)
            found[dead_end.text.casefold()] = first
        return tuple(found.values())[:_MOST_DEAD_ENDS]

    def _quote(self, text: str, message: Message) -> Quote:
        return Quote(text=text, at=self._time(message), session_id=self.record.session_id)

    def _time(self, message: Message) -> str | None:
        return local(message.at, self.zone).isoformat(timespec="seconds") if message.at else None


def latest_request(words: Sequence[Quote]) -> Quote | None:
    requests = [quote for quote in words[-_RECENT_WORDS:] if not is_small_talk(quote.text)]
    return next(reversed(requests or words), None)
