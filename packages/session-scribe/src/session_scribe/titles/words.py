"""Cutting text into tokens and terms, in spaced and unspaced scripts alike."""

import re
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from hermes_common.talk import CJK

from .lexicon import BREAKS, CHINESE_BREAK, CHINESE_BREAKS, CHINESE_LINK, GENERAL, LINKS

_HAN = r"\u3400-\u9fff々"
_LETTER = rf"(?:[^\W{CJK}々]|[\u0300-\u036f\u0900-\u0963\u0966-\u0e7f])"  # with Indic and Thai marks


_PARTICLES = ("up", "out", "off", "down")


class Token(NamedTuple):
    start: int
    end: int
    role: Literal["content", "link", "break"]
    terms: tuple[str, ...]


@cache
def _pattern() -> re.Pattern[str]:
    listed = sorted((w for w in CHINESE_BREAKS | LINKS if not w.isascii() and w >= "\u3400"), key=len)
    function = "|".join([*reversed(listed), CHINESE_BREAK])
    return re.compile(
        rf"(?P<function>{function}|[\u3041-\u309f]+)|(?P<link>{CHINESE_LINK})"
        rf"|(?P<han>(?:(?!{function}|{CHINESE_LINK})[{_HAN}])+)"
        rf"|[\u30a1-\u30ff]+|{_LETTER}+(?:[-'’./+]{_LETTER}+)*[+#]*"
    )


def tokens(text: str) -> list[Token]:
    found: list[Token] = []
    for match in _pattern().finditer(text):
        word = match[0].casefold().replace("’", "'")
        if word in _PARTICLES and found and found[-1].role == "content":  # "set up", "log out"
            found.append(Token(*match.span(), "content", ()))
        elif word in LINKS or match["link"]:
            found.append(Token(*match.span(), "link", ()))
        elif match["function"] or word in BREAKS or word.endswith("n't") or word.split("'")[0] in BREAKS:
            found.append(Token(*match.span(), "break", ()))
        elif match["han"]:
            found.append(
                Token(*match.span(), "content", tuple(word[i : i + 2] for i in range(len(word) - 1)))
            )
        elif len(word) == 1 and word.islower() and match[0].islower():  # a stammer
            found.append(Token(*match.span(), "break", ()))
        else:
            found.append(Token(*match.span(), "content", (stem(word),)))
    return found


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """Rough, but enough to see that "restoring", "restored" and "restore" are one subject."""
    word = word.removesuffix("'s")
    short = re.sub(r"(?:ies|ied|ing|ed|es|(?<!s)s|e|y)$", "", word)
    return short if len(short) >= 3 else word


@cache
def general_terms() -> frozenset[str]:
    return frozenset(map(stem, GENERAL))


def terms(text: str) -> set[str]:
    """The terms that could name a subject. A file name or compound also counts by its parts."""
    whole = {term for token in tokens(text) for term in token.terms}
    parts = {stem(part) for term in whole for part in re.split(r"[-_./]", term) if len(part) > 2}
    return (whole | parts) - general_terms()
