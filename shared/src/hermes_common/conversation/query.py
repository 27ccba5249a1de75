"""The words that someone searches for. They are text: no character has a special meaning."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property

from ..base.redact import scrub
from ..base.text import one_line

# Thai, Japanese, Chinese and Korean, in which a word need not begin after a space.
UNSPACED_LETTERS = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f"

_FIRST_ACCENT = "\u0300"
_LAST_ACCENT = "\u036f"
_CONTEXT_SHARE = 4  # a snippet shows a quarter of its length before the word


@dataclass(frozen=True)
class Term:
    """One word of a query. It matches at the beginning of a word, whatever the case and accents."""

    text: str

    @cached_property
    def folded(self) -> str:
        return fold(self.text)

    @cached_property
    def is_unspaced(self) -> bool:
        return any(map(_is_unspaced, self.text))

    def place_in(self, folded: str, *, whole: bool = False) -> int | None:
        place = folded.find(self.folded)
        while place >= 0:
            ends = not whole or _is_boundary(folded, place + len(self.folded))
            if ends and _is_boundary(folded, place):
                return place
            place = folded.find(self.folded, place + 1)
        return None


@dataclass(frozen=True)
class Query:
    terms: tuple[Term, ...]

    @classmethod
    def of(cls, text: str) -> "Query":
        words = unicodedata.normalize("NFC", one_line(text)).split()
        return cls(tuple(map(Term, dict.fromkeys(words))))

    def matches(self, text: str) -> bool:
        folded = fold(text)
        return all(term.place_in(folded) is not None for term in self.terms)

    def matching(self, texts: Iterable[str]) -> list[str]:
        """For many texts, of which few match."""
        first = self.terms[0].folded
        return [text for text in texts if first in fold(text) and self.matches(text)]

    def closeness(self, text: str) -> int:
        """One for each word that stands whole, and one more than all those if they stand together."""
        folded = fold(" ".join(text.split()))
        whole = sum(term.place_in(folded, whole=True) is not None for term in self.terms)
        phrase = " ".join(term.folded for term in self.terms)
        return whole + (len(self.terms) + 1 if phrase in folded else 0)

    def snippet(self, text: str, length: int) -> str:
        """One line around the first match. Secrets go first, since a cut could disguise one."""
        line = one_line(scrub(text))
        line = scrub(line)  # taking control characters out may have joined one up
        folded = fold(line)
        places = [place for term in self.terms if (place := term.place_in(folded)) is not None]
        first = min(places, default=0)
        start = max(min(first - length // _CONTEXT_SHARE, len(line) - length), 0)
        if start and (space := line.find(" ", start - 1, first)) >= 0:
            start = space + 1
        end = start + length
        if end < len(line) and (space := line.rfind(" ", end - length // _CONTEXT_SHARE, end + 1)) > first:
            end = space
        return ("…" if start else "") + line[start:end] + ("…" if end < len(line) else "")


def fold(text: str) -> str:
    """In lower case and without accents, with each character in its place."""
    if text.isascii():
        return text.lower()
    return re.sub(r"[^\x00-\x7f]|[A-Z]", lambda letter: _folded(letter[0]), text)


@cache
def _folded(character: str) -> str:
    if character == "\u2019":
        return "'"
    parts = unicodedata.normalize("NFD", character)
    plain = parts[0] if all(_FIRST_ACCENT <= mark <= _LAST_ACCENT for mark in parts[1:]) else character
    lower = plain.casefold()
    return lower if len(lower) == 1 else plain


@cache
def _is_unspaced(character: str) -> bool:
    return not character.isascii() and bool(re.match(f"[{UNSPACED_LETTERS}]", character))


def _is_boundary(text: str, place: int) -> bool:
    if place in (0, len(text)):
        return True
    return not all(letter.isalnum() and not _is_unspaced(letter) for letter in text[place - 1 : place + 1])
