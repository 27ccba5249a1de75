"""Finding a quotation in the user's own words."""

import re
from functools import cache

from hermes_common.languages.lists import entries
from hermes_common.languages.stems import CJK

LONGEST_QUOTATION = 600
_LOOK_BACK = 40
# Code blocks, and lines that a person set off as someone else's.
_PASTED = re.compile(r"```.*?(?:```|\Z)|^[ \t]{0,3}>[^\n]*", re.DOTALL | re.MULTILINE)
_SAME_MARKS = {"'": "['’‘]", "’": "['’‘]", '"': '["“”]', "“": '["“”]', "”": '["“”]'}


def exact_words(quotation: str, message: str) -> str:
    """The quotation as the message has it, or "" if it isn't there. Case and spacing may differ.

    A negation just before it comes along, so that "push to main" can't be taken from "don't push to main".
    """
    if not 0 < len(quotation.strip()) <= LONGEST_QUOTATION:
        return ""
    words = ("".join(_SAME_MARKS.get(mark) or re.escape(mark) for mark in word) for word in quotation.split())
    pasted = [block.span() for block in _PASTED.finditer(message)]
    for found in re.finditer(r"\s+".join(words), message, re.IGNORECASE):
        start, end = found.span()
        if not any(start < stop and begin < end for begin, stop in pasted):
            before = message[max(start - _LOOK_BACK, 0) : start]
            lost = _negation().search(before) or re.search(rf"(?<![^\W{CJK}])[^\W{CJK}]+\Z", before)
            return (lost[0] if lost else "") + found[0]
    return ""


def without_pasted(message: str) -> str:
    """With blanks in their place, so that positions stay the same."""
    return _PASTED.sub(lambda block: "\n" * len(block[0]), message)


@cache
def _negation() -> re.Pattern[str]:
    """At the end of a text, with at most one word after it."""
    words = entries(lambda language: language.negations)
    unspaced = [word for word in words if re.match(f"[{CJK}]", word)]
    spaced = [word.replace("'", "['’]") for word in words if word not in unspaced]
    return re.compile(
        rf"(?i)(?:\bdo )?\b(?:{'|'.join(spaced)}) (?:\w+ )?\Z|(?:{'|'.join(unspaced)})[{CJK}]{{0,2}} ?\Z"
    )
