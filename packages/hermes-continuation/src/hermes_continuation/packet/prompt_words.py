"""The user's own words in a resume prompt."""

import re
from collections.abc import Sequence
from dataclasses import replace

from hermes_common.languages.talk import sentences

from ..brief.finding import Finding, Quote
from ..brief.selection import WordChooser, without
from ..brief.thread import is_bare
from .brief_lines import quote_line
from .budget import BudgetedList, bullet
from .model import Packet

_HEADING = 'The user\'s own words, in order (a later one overrides; "tomorrow" counts from the date shown)'
_GOALS_PLACE = "[here came the request that is quoted at the top]"
_WHOLE = 100_000
_LEAST_STEP = 40
_LAST_REQUESTS = 3
_LEAD_IN_LETTERS = 4  # such as "also", which is no loss


class WordList(BudgetedList):
    """What is kept of one message depends on what is kept of others, so it chooses afresh each time."""

    def __init__(self, packet: Packet, goal: Quote | None, share: int, *, only_weighty: bool) -> None:
        super().__init__(_HEADING, (), share, longest=_WHOLE, whole=True)
        doubted = [rule for rule in packet.findings("rule") if rule.by == "model" and not rule.in_force]
        settled = [rule for rule in packet.rules if rule.status != "possible"]
        ended = [rule for rule in settled if rule.status == "ended"]
        elsewhere = [*settled, *packet.findings("dead_end")]
        pinned = [text for rule in doubted for text in (rule.text, rule.scope) if text]
        self._words: list[Quote] = []
        self.goal: Quote | None = None
        words = _with_earlier(doubted, packet.user_words)
        # A model that found no rule may be too weak to, and a rule in doubt needs what was said after it.
        rules_are_known = any(rule.by == "model" for rule in settled) and not doubted
        if only_weighty and rules_are_known and goal is None:
            words = _from_the_last_requests(words)
        for quote in words:
            if quote is goal:
                self.goal = _less(quote, settled, packet.last_answer or "")
                self._words.append(self.goal)
            elif quote is words[-1] and packet.open_turn:  # still being worked on, so it is left whole
                self._words.append(_less(quote, ended, packet.last_answer or ""))
            else:
                self._words.append(_less(quote, elsewhere, packet.last_answer or ""))
        self._chooser = WordChooser(self._words, goal=self.goal, pinned=pinned, only_weighty=only_weighty)

    @property
    def left_out(self) -> int:
        return 0  # the heading promises no more than some, and gaps are marked

    def grow(self, room: int) -> int:
        before = len(self.render())
        self.items = self._lines_within(before + room - len(self.heading_line))
        self.taken.clear()
        return super().grow(before + room) - before

    def _lines_within(self, room: int) -> list[str]:
        """The selection only estimates their size, and to cut one afterwards might cut a ban's lifting."""
        allowed = room
        while allowed > 0:
            lines = self._in_order(self._chooser.within(allowed))
            excess = sum(len(bullet(line)) for line in lines) - room
            if excess <= 0:
                return lines
            allowed -= max(excess, _LEAST_STEP)
        return []

    def _in_order(self, chosen: Sequence[Quote]) -> list[str]:
        """The goal stands elsewhere, but its place is marked, since it may lift what was said before it."""
        lines = [quote_line(quote) for quote in chosen]
        if self.goal and self.goal.text:
            earlier = {_place(quote) for quote in self._words[: self._words.index(self.goal)]}
            if count := sum(_place(quote) in earlier for quote in chosen):
                lines.insert(count, _GOALS_PLACE)
        return lines


def _place(quote: Quote) -> tuple[str, int]:
    return (quote.session_id, quote.message_id)


def _from_the_last_requests(words: Sequence[Quote]) -> list[Quote]:
    """A bare "yes" or "thanks" doesn't count as one."""
    places = [place for place, quote in enumerate(words) if not is_bare(quote.text)]
    return list(words[min(places[-_LAST_REQUESTS:], default=0) :])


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
    findings = [finding for finding in elsewhere if _may_hold(quote, finding)]
    texts = [
        text
        for finding in findings
        for text in (finding.text, finding.scope)
        if finding.status == "ended" or not _is_inside_a_sentence(text, quote)
    ]
    shortened = without(quote, texts)
    return replace(shortened, answers="") if quote.answers and quote.answers in last_answer else shortened


def _is_inside_a_sentence(text: str, quote: Quote) -> bool:
    """Cut out, it would leave scraps such as "next up is …"."""
    around = (sentence.replace(text, "") for sentence in sentences(quote.text) if text in sentence)
    return bool(text) and any(len(re.findall(r"\w", rest)) > _LEAD_IN_LETTERS for rest in around)


def _may_hold(quote: Quote, finding: Finding) -> bool:
    """Words that were said again after a rule had ended are a new rule."""
    return not (finding.ending and finding.ending.at and quote.moment > finding.ending.moment)
