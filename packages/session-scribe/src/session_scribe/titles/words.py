"""Cutting text into tokens and terms, in spaced and unspaced scripts alike."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Literal

from hermes_common.languages.lists import any_of, entries
from hermes_common.languages.stems import CJK, stem

# content: it may name a subject. link: it may stand inside a phrase. break: it ends a phrase.
TokenRole = Literal["content", "link", "break"]

_FIRST_HAN = "\u3400"
_HAN = r"[\u3400-\u9fff々]"
_HIRAGANA = r"[\u3041-\u309f]"
_KATAKANA = r"[\u30a1-\u30ff]"
_LETTER = rf"(?:[^\W{CJK}々]|[\u0300-\u036f\u0900-\u0963\u0966-\u0e7f])"  # with Indic and Thai marks
_SHORTEST_PART = 3


@dataclass(frozen=True)
class Token:
    start: int
    end: int
    role: TokenRole
    terms: tuple[str, ...] = ()


class _Vocabulary:
    def __init__(self) -> None:
        self.links = frozenset(entries(lambda language: language.links))
        self.breaks = frozenset(entries(lambda language: language.breaks))
        self.break_endings = tuple(entries(lambda language: language.break_endings))
        self.particles = frozenset(entries(lambda language: language.particles))
        self.general_terms = frozenset(map(stem, entries(lambda language: language.general_words)))
        self.token = self._token_pattern()

    def is_break(self, word: str) -> bool:
        uncontracted = word.partition("'")[0]
        return word in self.breaks or uncontracted in self.breaks or word.endswith(self.break_endings)

    def _token_pattern(self) -> re.Pattern[str]:
        """Chinese has no spaces, so its function words are what a clause is cut at. Longer ones go first."""
        unspaced = [word for word in self.breaks | self.links if word >= _FIRST_HAN]
        unspaced.sort(key=len, reverse=True)
        function = "|".join([*unspaced, any_of(lambda language: language.break_patterns)])
        link = any_of(lambda language: language.link_patterns)
        return re.compile(
            rf"(?P<function>{function}|{_HIRAGANA}+)"
            rf"|(?P<link>{link})"
            rf"|(?P<han>(?:(?!{function}|{link}){_HAN})+)"
            rf"|{_KATAKANA}+"
            rf"|{_LETTER}+(?:[-'’./+]{_LETTER}+)*[+#]*"
        )


@cache
def _vocabulary() -> _Vocabulary:
    return _Vocabulary()


def tokens(text: str) -> list[Token]:
    found: list[Token] = []
    for match in _vocabulary().token.finditer(text):
        after_content = bool(found) and found[-1].role == "content"
        found.append(_token(match, after_content=after_content))
    return found


def is_in_capitals(text: str) -> bool:
    """Every letter is one. To `isupper`, Chinese with one acronym in it would do."""
    return text.isupper() and all(letter.isupper() for letter in text if letter.isalpha())


def general_terms() -> frozenset[str]:
    return _vocabulary().general_terms


def terms(text: str) -> set[str]:
    """The terms that could name a subject. A file name or compound also counts by its parts."""
    whole = {term for token in tokens(text) for term in token.terms}
    parts = {
        stem(part) for term in whole for part in re.split(r"[-_./]", term) if len(part) >= _SHORTEST_PART
    }
    return (whole | parts) - general_terms()


def _token(match: re.Match[str], *, after_content: bool) -> Token:
    vocabulary = _vocabulary()
    start, end = match.span()
    word = match[0].casefold().replace("’", "'")
    if after_content and word in vocabulary.particles:  # "set up", "log out"
        return Token(start, end, "content")
    if match["link"] or word in vocabulary.links:
        return Token(start, end, "link")
    if match["function"] or vocabulary.is_break(word):
        return Token(start, end, "break")
    if match["han"]:
        pairs = tuple(word[i : i + 2] for i in range(len(word) - 1))
        return Token(start, end, "content", pairs)
    if len(word) == 1 and word.islower() and match[0].islower():  # a stammer
        return Token(start, end, "break")
    return Token(start, end, "content", (stem(word),))
