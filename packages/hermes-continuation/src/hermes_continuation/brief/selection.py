"""Choosing which of the user's words to keep, when they can't all be.

The latest requests are first in line, then short messages and likely rules. A sentence is kept only
together with what was later said on its subject, so that a ban never appears without its lifting.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from hermes_common.base.text import clip_middle
from hermes_common.languages.stems import subject_words
from hermes_common.languages.talk import is_small_talk

from .finding import Quote, flat
from .likely_rules import LIKELY, likely_rules, sentence_spans
from .thread import is_bare, is_choice

GAP = " … "

_LINE_CHARS = 16  # a bullet and a date
_LATEST_CHARS = (600, 400, 300, 200, 200, 150, 150, 150)  # of the last request, the one before, and so on
_SHORT_CHARS = 160
_SHORT_WEIGHT = 2.6  # of a very short message, on the scale of a likely rule's
_OPENING_CHARS = 150
_RELATED_SHARE = 1 / 3  # of a sentence's subject words, that a later one must have to be on its subject
_MOST_RELATED = 2
_MOST_LOOKED_AT = 200  # later sentences, for each subject word
_CONSENT_CHARS = 200
_CHOICE_CHARS = 900


@dataclass(frozen=True, order=True)
class _Piece:
    quote: int  # its place among the quotes
    start: int
    end: int


class _Selection:
    def __init__(self, quotes: Sequence[Quote], room: int) -> None:
        self.room = room
        self._quotes = quotes
        self._kept: dict[int, set[int]] = {}  # the positions of the characters kept, for each quote
        self._sentences = [
            _Piece(place, span.start, span.end)
            for place, quote in enumerate(quotes)
            for span in sentence_spans(quote.text)
        ]
        self._subjects = [subject_words(self._text(piece)) for piece in self._sentences]
        self._with_word: dict[str, list[int]] = {}
        for number, words in enumerate(self._subjects):
            for word in words:
                self._with_word.setdefault(word, []).append(number)

    def keep(self, piece: _Piece, *, alone: bool = False) -> None:
        """With what follows on its subject, or not at all."""
        if self._cost(piece) <= self.room:
            self._keep_all([piece] if alone else [piece, *self.follow_ups(self._text(piece), piece)])

    def follow_ups(self, text: str, after: _Piece) -> list[_Piece]:
        """The later sentences that are most about the same thing, for the sentences that could be rules."""
        first = bisect_right(self._sentences, _Piece(after.quote, after.end - 1, 0))
        found: list[_Piece] = []
        for span in likely_rules(text) or sentence_spans(text)[:1]:
            found += self._related(subject_words(text[span.start : span.end]), first)
        return list(dict.fromkeys(found))

    def quotes(self) -> Iterator[Quote]:
        for place in sorted(self._kept):
            quote = self._quotes[place]
            yield replace(quote, text=_with_gaps(quote.text, self._kept[place]), answers=_question(quote))

    def _related(self, words: set[str], first: int) -> list[_Piece]:
        shared: dict[int, int] = {}
        for word in words:
            numbers = self._with_word.get(word, [])
            start = bisect_right(numbers, first - 1)
            for number in numbers[start : start + _MOST_LOOKED_AT]:
                shared[number] = shared.get(number, 0) + 1

        def closeness(number: int) -> float:
            return 2 * shared[number] / (len(words) + len(self._subjects[number]))

        def is_related(number: int) -> bool:
            return closeness(number) >= _RELATED_SHARE or (
                closeness(number) >= _RELATED_SHARE / 2 and self._is_short(self._sentences[number].quote)
            )

        closest = sorted(filter(is_related, shared), key=lambda number: (closeness(number), number))
        return [self._whole_if_short(self._sentences[number]) for number in closest[-_MOST_RELATED:]]

    def _is_short(self, place: int) -> bool:
        return len(self._quotes[place].text) <= _SHORT_CHARS

    def _whole_if_short(self, piece: _Piece) -> _Piece:
        return _whole(self._quotes, piece.quote) if self._is_short(piece.quote) else piece

    def _keep_all(self, pieces: Sequence[_Piece]) -> None:
        if sum(map(self._cost, pieces)) <= self.room:
            for piece in pieces:
                self.room -= self._cost(piece)
                self._kept.setdefault(piece.quote, set()).update(range(piece.start, piece.end))

    def _cost(self, piece: _Piece) -> int:
        quote = self._quotes[piece.quote]
        kept = self._kept.get(piece.quote)
        new = len(set(range(piece.start, piece.end)) - kept) if kept else piece.end - piece.start
        if not new:
            return 0
        indents = 2 * self._text(piece).count("\n")
        gaps = 0 if new == len(quote.text) else 2 * len(GAP)
        return new + indents + gaps + (0 if kept else _LINE_CHARS + line_extras(quote))

    def _text(self, piece: _Piece) -> str:
        return self._quotes[piece.quote].text[piece.start : piece.end]


def select_words(
    words: Sequence[Quote],
    room: int,
    *,
    goal: Quote | None = None,
    pinned: Sequence[str] = (),
    only_weighty: bool = False,
) -> list[Quote]:
    """`goal` is one of `words` that is shown elsewhere, so only what follows from it is kept here.

    `pinned` are sentences that come before any guess. With `only_weighty`, it keeps
    only those, the last few requests and the likely rules, however much room is left.
    """
    quotes = [quote for quote in words if quote.text and (quote.answers or not is_small_talk(quote.text))]
    others = [quote for quote in quotes if quote is not goal]
    if not only_weighty and sum(_whole_size(quote) for quote in others) <= room:
        return [replace(quote, answers=_question(quote)) for quote in others]
    selection = _Selection(others, room)
    if goal in quotes:
        after_goal = _Piece(quotes.index(goal), 0, 0)
        for piece in selection.follow_ups(goal.text if goal else "", after_goal):
            selection.keep(piece, alone=True)
    for piece in _latest(others, _LATEST_CHARS[:3] if only_weighty else _LATEST_CHARS):
        selection.keep(piece, alone=True)
    for piece in _where(others, pinned):
        selection.keep(piece)
    for piece in _by_weight(others, least=LIKELY if only_weighty else 0):
        selection.keep(piece)
    for piece in () if only_weighty else _the_rest(others):
        selection.keep(piece)
    return list(selection.quotes())


def without(quote: Quote, texts: Iterable[str]) -> Quote:
    """The quote with a gap in place of each of `texts`, which are shown elsewhere or no longer hold."""
    text = quote.text
    for said in texts:
        text = text.replace(said, GAP) if said else text
    if text == quote.text:
        return quote
    pieces = [piece.strip() for piece in text.split(GAP)]
    if all(is_small_talk(piece) or not subject_words(piece) for piece in pieces):
        return replace(quote, text="")
    return replace(quote, text=GAP.join(pieces).strip())


def line_extras(quote: Quote) -> int:
    """The characters that go with a quote's own words."""
    question = _question(quote)
    return len(question) + 2 * question.count("\n") + _LINE_CHARS if question else 0


def _question(quote: Quote) -> str:
    return (
        clip_middle(quote.answers, _CHOICE_CHARS)
        if is_choice(quote.text)
        else quote.answers[-_CONSENT_CHARS:]
    )


def _whole_size(quote: Quote) -> int:
    return len(quote.text) + 2 * quote.text.count("\n") + _LINE_CHARS + line_extras(quote)


def _whole(quotes: Sequence[Quote], place: int) -> _Piece:
    return _Piece(place, 0, len(quotes[place].text))


def _where(quotes: Sequence[Quote], texts: Sequence[str]) -> Iterator[_Piece]:
    for text in texts:
        for place, quote in enumerate(quotes):
            if (start := quote.text.find(text)) >= 0:
                yield _Piece(place, start, start + len(text))
                break


def _latest(quotes: Sequence[Quote], sizes: Sequence[int]) -> Iterator[_Piece]:
    """Both ends of each: a long message tends to state its subject first and its request last."""
    requests = [
        place for place, quote in enumerate(quotes) if not is_bare(quote.text) or place == len(quotes) - 1
    ]
    for place, size in zip(reversed(requests), sizes, strict=False):
        length = len(quotes[place].text)
        if length <= size:
            yield _whole(quotes, place)
        else:
            yield _Piece(place, 0, size - size // 3)
            yield _Piece(place, length - size // 3, length)


def _by_weight(quotes: Sequence[Quote], least: float) -> list[_Piece]:
    """The earlier of two equal ones has had longer to be forgotten, so it goes first."""
    weighed: list[tuple[float, _Piece]] = []
    seen = set()
    for place, quote in enumerate(quotes):
        if flat(quote.text) in seen or not quote.can_bind:
            continue
        seen.add(flat(quote.text))
        spans = likely_rules(quote.text)
        if len(quote.text) <= _SHORT_CHARS:
            brevity = _SHORT_WEIGHT - len(quote.text) / _SHORT_CHARS
            weighed.append((max([brevity, *(span.weight for span in spans)]), _whole(quotes, place)))
        weighed += [(span.weight, _Piece(place, span.start, span.end)) for span in spans]
    return [piece for weight, piece in sorted(weighed, key=lambda item: -item[0]) if weight >= least]


def _the_rest(quotes: Sequence[Quote]) -> Iterator[_Piece]:
    """The latest first: each one's opening, and then each whole."""
    places = range(len(quotes) - 1, -1, -1)
    yield from (_Piece(place, 0, min(_OPENING_CHARS, len(quotes[place].text))) for place in places)
    yield from (_whole(quotes, place) for place in places)


def _with_gaps(text: str, kept: set[int]) -> str:
    marked = "".join(letter if place in kept else "\0" for place, letter in enumerate(text))
    runs = [run.strip() for run in marked.split("\0") if run.strip()]
    opening = "" if 0 in kept else GAP.lstrip()
    ending = "" if len(text) - 1 in kept else GAP.rstrip()
    return opening + GAP.join(runs) + ending
