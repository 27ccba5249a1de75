"""Finding what the user said that still binds: prohibitions, preferences, procedures, formats, corrections.

Each sentence is scored by the signs that it carries. The score only orders sentences when they can't
all be kept, so a weak sign costs a little room and a missed one loses a rule.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from hermes_common.languages.stems import subject_words
from hermes_common.languages.talk import is_small_talk, sentences, without_code

from .rule_signs import SIGNS

LIKELY = 3.0  # listed as a rule
PLAUSIBLE = 2.0  # restated after a compaction, room allowing
POSSIBLE = 1.0  # kept ahead of other words when room is short

_LONGEST = 400
_BOUNDARY = re.compile(
    r"(?:do not|don['’]?t|never|must not|without) (?:\w+ )?(?:touch|modify|edit|chang|delet|remov|alter"
    r"|renam)"
    r"|leave .{1,80} (?:alone|as is|untouched)|off.limits|hands off|(?:stay|keep) out of"
    r"|(?:不要|[别別]|不准|不[许許]|不可以|勿|禁止).{0,4}[动動碰改删刪]"
)
# Where one sentence was typed straight after another, with no full stop between.
_RUN_ON = re.compile(
    r" (?<=[^.!?:] )(?=(?:Never|Always|Don['’]t|Do not|Please|From now|Going forward|When|Before|After|If|Use"
    r"|Keep|Make sure|Remember|Also|Avoid|Only|Every|For the|I prefer|I['’]d)\b)|(?<=[^ -~]) (?=[^ -~])"
)
_QUALIFIER = re.compile(
    r"(?:unless|except|until|only (?:for|in|if|when|until)|(?:that|this) (?:goes|applies|includes|means))\b"
    r"|除非|除了|直到"
)
_DANGLING = re.compile(r"\b(?:it|them|that|those|there)\b(?:\W+\w+){0,2}\W*$|^\W*(?:so|therefore)\b|它")


@cache
def _patterns(*, english: bool) -> list[re.Pattern[str]]:
    """Apart, so that English text doesn't pay for compiling the rest."""
    if english:
        return [re.compile(rf"(?:^|\b)(?:{'|'.join(sign.english)})") for sign in SIGNS]
    return [re.compile("|".join(sign.other) or "(?!)") for sign in SIGNS]


@lru_cache(maxsize=1024)
def score(sentence: str) -> float:
    text = sentence.lower()
    english = _patterns(english=True)
    other = () if text.isascii() else _patterns(english=False)
    return sum(
        sign.weight
        for i, sign in enumerate(SIGNS)
        if english[i].search(text) or (other and other[i].search(text))
    )


def is_boundary(rule: str) -> bool:
    """A rule about what to leave alone."""
    return _BOUNDARY.search(rule.lower()) is not None


def _afterthought(sentence: str, before: str) -> float:
    """People add a rule last, and it is seldom about what the rest of the message is about."""
    own = subject_words(sentence)
    shared = len(own & subject_words(before[-2000:]))
    return 1.5 if len(own) >= 2 and 4 * shared <= len(own) else 1.0


def find_rules(message: str) -> Iterator[tuple[str, float]]:
    """Possible rules, verbatim and with the neighbouring sentence where that gives their scope."""
    parts = [piece for sentence in sentences(without_code(message)) for piece in _RUN_ON.split(sentence)]
    position = 0
    spans = []
    for part in parts:
        position = message.find(part, position)
        spans.append((position, position := position + len(part)))
    for i, part in enumerate(parts):
        start, end = spans[i]
        start = max(start, end - _LONGEST)
        weight = score(message[start:end]) - len(part[120:_LONGEST]) / 140  # rules are short
        if 0 < i == len(parts) - 1:
            weight += _afterthought(part, message[:start])
        if weight < POSSIBLE or is_small_talk(part) or part.startswith(">"):
            continue
        dangles = weight >= LIKELY and len(part) < 80 and _DANGLING.search(part.lower())
        if i and dangles and end - spans[i - 1][0] <= _LONGEST // 2:
            start = spans[i - 1][0]
        if (
            i + 1 < len(parts)
            and _QUALIFIER.match(parts[i + 1].lower())
            and spans[i + 1][1] - start <= _LONGEST
        ):
            end = spans[i + 1][1]
        yield message[start:end], weight
