"""The user's own words in a resume prompt."""

from collections.abc import Sequence
from dataclasses import replace

from ..brief.finding import Finding, Quote
from ..brief.selection import select_words, without
from .brief_lines import quote_line
from .budget import BudgetedList
from .model import Packet

_HEADING = 'The user\'s own words, in order (a later one overrides; "tomorrow" counts from the date shown)'
_WHOLE = 100_000


class WordList(BudgetedList):
    """What is kept of one message depends on what is kept of others, so it chooses afresh each time."""

    def __init__(self, packet: Packet, goal: Quote | None, share: int, *, only_weighty: bool) -> None:
        super().__init__(_HEADING, (), share, longest=_WHOLE, whole=True)
        doubted = [rule for rule in packet.findings("rule") if rule.by == "model" and not rule.in_force]
        settled = [rule for rule in packet.rules if rule.status != "possible"]
        elsewhere = [*settled, *packet.findings("dead_end")]
        self._pinned = [text for rule in doubted for text in (rule.text, rule.scope) if text]
        self._only_weighty = only_weighty
        self._words = _with_earlier(doubted, packet.user_words)
        place = self._words.index(goal) if goal else None
        self._words = [_less(quote, elsewhere, packet.last_answer or "") for quote in self._words]
        self.goal = None if place is None else self._words[place]
        self._used = 0

    @property
    def left_out(self) -> int:
        return 0  # the heading promises no more than some, and gaps are marked

    def grow(self, room: int) -> int:
        before = self._used
        allowed = before + room - len(self.heading_line)
        chosen = select_words(
            self._words, allowed, goal=self.goal, pinned=self._pinned, only_weighty=self._only_weighty
        )
        self.items = [quote_line(quote) for quote in chosen]
        self.taken.clear()
        self._used = super().grow(before + room)
        return self._used - before


def _with_earlier(rules: Sequence[Finding], words: Sequence[Quote]) -> list[Quote]:
    """A rule from an earlier session of the chain stands for the message that it came from."""
    missing = [rule for rule in rules if not any(rule.text in quote.text for quote in words)]
    earlier = [
        Quote(text=f"{rule.text} {rule.scope}".strip(), at=rule.at, session_id=rule.session_id)
        for rule in missing
    ]
    return [*earlier, *words]


def _less(quote: Quote, elsewhere: Sequence[Finding], last_answer: str) -> Quote:
    """Without what the prompt says in another place, and without any rule that has ended."""
    texts = [
        text for finding in elsewhere if _may_hold(quote, finding) for text in (finding.text, finding.scope)
    ]
    shortened = without(quote, texts)
    return replace(shortened, answers="") if quote.answers and quote.answers in last_answer else shortened


def _may_hold(quote: Quote, finding: Finding) -> bool:
    """Words that were said again after a rule had ended are a new rule."""
    return not (finding.ending and finding.ending.at and quote.moment > finding.ending.moment)
