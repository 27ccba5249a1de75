"""Which of the user's sentences are about the same thing, by the words that they share."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import log

from hermes_common.languages.stems import subject_words
from hermes_common.languages.talk import sentences

from .finding import Quote
from .likely_rules import LIKELY, Span, likely_rules, sentence_spans

SHORT_CHARS = 160  # a message of this length is kept whole, or not at all

_RELATED_SHARE = 0.3  # of two sentences' subject words, the rarer counting for more
_RELATED_SHARE_IF_SHORT = 0.12
_MOST_RELATED = 1
_MOST_RELATED_TO_A_RULE = 2
_MOST_LOOKED_AT = 20  # of the next sentences that have a word, and of the last ones


@dataclass(frozen=True, order=True)
class Piece:
    quote: int  # its place among the quotes
    start: int
    end: int

    def overlaps(self, other: "Piece | Span") -> bool:
        return other.start < self.end and self.start < other.end


class Subjects:
    def __init__(self, quotes: Sequence[Quote]) -> None:
        self._quotes = quotes
        self._sentences = [
            Piece(place, span.start, span.end)
            for place, quote in enumerate(quotes)
            for span in sentence_spans(quote.text)
        ]
        self._words = [self._words_of(piece) for piece in self._sentences]
        self._with_word: dict[str, list[int]] = defaultdict(list)
        self._in_quote: dict[int, list[int]] = defaultdict(list)
        for number, piece in enumerate(self._sentences):
            self._in_quote[piece.quote].append(number)
            for word in self._words[number]:
                self._with_word[word].append(number)
        self._rarity = {
            word: log(1 + len(self._sentences) / len(numbers)) for word, numbers in self._with_word.items()
        }
        self._sizes = [sum(self._rarity[word] for word in sorted(words)) for words in self._words]
        self._related: dict[int, list[Piece]] = {}

    def novelty(self, piece: Piece) -> float:
        """The share of its subject words that no other sentence has."""
        words = subject_words(self._text(piece))
        return sum(len(self._with_word.get(word, ())) <= 1 for word in words) / (len(words) + 1)

    def follow_ups(self, piece: Piece) -> list[Piece]:
        """For each of its sentences, the later ones that are most about the same thing."""
        found = []
        for number in self._in_quote[piece.quote]:
            if piece.overlaps(self._sentences[number]):
                if number not in self._related:
                    self._related[number] = self._closest_after(number)
                found += self._related[number]
        return found

    def second_thought(self, piece: Piece) -> list[Piece]:
        """A short message straight after a likely rule may take it back without naming it.

        One that is a likely rule itself is left to be chosen as one.
        """
        place = piece.quote + 1
        if place == len(self._quotes) or not (self._is_short(place) and self.is_likely_rule(piece)):
            return []
        message = Piece(place, 0, len(self._quotes[place].text))
        return [] if self.is_likely_rule(message) else [message]

    def is_likely_rule(self, piece: Piece) -> bool:
        rules = likely_rules(self._quotes[piece.quote].text)
        return any(rule.weight >= LIKELY and piece.overlaps(rule) for rule in rules)

    def _closest_after(self, number: int) -> list[Piece]:
        shared: dict[int, float] = defaultdict(float)
        for word in sorted(self._words[number]):
            numbers = self._with_word[word]
            first = bisect_right(numbers, number)
            last = max(first + _MOST_LOOKED_AT, len(numbers) - _MOST_LOOKED_AT)
            for later in (*numbers[first : first + _MOST_LOOKED_AT], *numbers[last:]):
                shared[later] += self._rarity[word]
        closeness = {
            later: 2 * size / (self._sizes[number] + self._sizes[later]) for later, size in shared.items()
        }
        related = [later for later in shared if closeness[later] >= self._least_closeness(later)]
        related.sort(key=lambda later: (closeness[later], later))
        most = _MOST_RELATED_TO_A_RULE if self.is_likely_rule(self._sentences[number]) else _MOST_RELATED
        return [self._whole_if_short(self._sentences[later]) for later in related[-most:]]

    def _least_closeness(self, number: int) -> float:
        is_short = self._is_short(self._sentences[number].quote)
        return _RELATED_SHARE_IF_SHORT if is_short else _RELATED_SHARE

    def _whole_if_short(self, piece: Piece) -> Piece:
        length = len(self._quotes[piece.quote].text)
        return Piece(piece.quote, 0, length) if length <= SHORT_CHARS else piece

    def _words_of(self, piece: Piece) -> set[str]:
        """A bare "yes" is about what it answers."""
        asked = sentences(self._quotes[piece.quote].answers)
        question = asked[-1] if asked else ""
        return subject_words(f"{self._text(piece)} {question}")

    def _is_short(self, place: int) -> bool:
        return len(self._quotes[place].text) <= SHORT_CHARS

    def _text(self, piece: Piece) -> str:
        return self._quotes[piece.quote].text[piece.start : piece.end]
