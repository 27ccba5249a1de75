"""Finding a quotation in the user's own words."""

import re
from collections.abc import Sequence
from functools import cache

from hermes_common.languages.lists import entries
from hermes_common.languages.stems import CJK

LONGEST_QUOTATION = 600
_LOOK_BACK = 120
_SENTENCE_END = re.compile(r"[.!?;]\s|[\n。！？；]")
_REST_OF_CLAUSE = re.compile(r"[^.,;:!?\n。，；：！？、]{1,80}")
_PAUSE = re.compile(r"[,:，：]")
_SPACED_WORD = re.compile(rf"[^\W{CJK}]+")
# Code blocks, and lines that a person set off as someone else's.
_PASTED = re.compile(r"(```|~~~).*?(?:\1|\Z)|^[ \t]{0,3}>[^\n]*", re.DOTALL | re.MULTILINE)
_SAME_MARKS = {"'": "['’‘]", "’": "['’‘]", '"': '["“”]', "“": '["“”]', "”": '["“”]'}


def exact_words(quotation: str, message: str) -> str:
    """The quotation as the message has it, or "" if it isn't there. Case and spacing may differ.

    Its negation comes along, so that "push to main" can't be taken from "don't push to main".
    """
    if not 0 < len(quotation.strip()) <= LONGEST_QUOTATION:
        return ""
    words = ("".join(_SAME_MARKS.get(mark) or re.escape(mark) for mark in word) for word in quotation.split())
    pasted = [block.span() for block in _PASTED.finditer(message)]
    for found in re.finditer(r"\s+".join(words), message, re.IGNORECASE):
        start, end = found.span()
        if not any(start < stop and begin < end for begin, stop in pasted):
            return message[_true_start(message, start, end) : _true_end(message, end)]
    return ""


def without_pasted(message: str) -> str:
    """With blanks in their place, so that positions stay the same."""
    return _PASTED.sub(lambda block: "\n" * len(block[0]), message)


def _true_start(message: str, start: int, end: int) -> int:
    """That of its first word, or of a negation earlier in the sentence that reaches it."""
    while start and _SPACED_WORD.fullmatch(message[start - 1 : start + 1]):
        start -= 1
    earliest = max(start - _LOOK_BACK, 0)
    for mark in _SENTENCE_END.finditer(message, earliest, start):
        earliest = mark.end()
    negations = list(_negation().finditer(message, earliest, start))
    if not negations:
        return start
    between = message[negations[-1].end() : start]
    return negations[-1].start() if _reaches(between, message[start:end]) else start


def _reaches(between: str, quotation: str) -> bool:
    """It does in "never push, merge or deploy", and doesn't in "never push, and use tabs"."""
    if not between.strip():
        return True
    if _negation().match(quotation) or _joining().search(between):
        return False
    return not _PAUSE.search(between) or _alternative().search(between + quotation) is not None


def _true_end(message: str, end: int) -> int:
    """That of its last word or, where the negation comes last as in German, of its clause."""
    rest = _REST_OF_CLAUSE.match(message, end)
    if rest is None or not message[end - 1].isalnum():
        return end
    clause_end = end + len(rest[0].rstrip())
    if any(found.end() == clause_end for found in _negation().finditer(message, end, clause_end)):
        return clause_end
    rest_of_word = re.match(r"\w+", rest[0])
    return end + len(rest_of_word[0]) if rest_of_word else end


@cache
def _negation() -> re.Pattern[str]:
    return _any_word(entries(lambda language: language.negations))


@cache
def _joining() -> re.Pattern[str]:
    return _any_word(entries(lambda language: language.joining_words))


@cache
def _alternative() -> re.Pattern[str]:
    return _any_word(entries(lambda language: language.alternative_words))


def _any_word(words: Sequence[str]) -> re.Pattern[str]:
    unspaced = [word for word in words if re.match(f"[{CJK}]", word)]
    spaced = [word.replace("'", "['’]") for word in words if word not in unspaced]
    return re.compile(rf"(?i)(?:\bdo )?\b(?:{'|'.join(spaced)})\b|{'|'.join(unspaced)}")
