"""A title with no model: the phrase from the conversation that holds most of what it keeps returning to."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from hermes_common.patterns import lazy
from hermes_common.redact import MASK
from hermes_common.talk import is_small_talk, past_greeting, sentences, without_code
from hermes_common.text import columns, one_line

from .turns import Exchange, excerpt, spread
from .words import Token, general_terms, terms, tokens

MAX_COLUMNS = 58
MAX_WORDS = 9

_MOST_TURNS = 40
_READ_CHARS = 24_000
_CLAUSE_END = lazy(
    r"[,;:](?:\s|$)|\s[-–—]+\s|[，、；：。！？!?()（）\[\]{}<>|=\"“”《》「」『』【】…]|\.(?:\s|$)"
)
_TITLE_MARKS = lazy(r"[《『「]([^《『「》』」]{2,28})[》』」]")
_URL = lazy(r"https?://(?:www\.)?([^\s/?#]+)\S*")
_FOLDERS = lazy(r"(?<![\w.])(?:~|\.{1,2}|[A-Za-z]:)?(?:[/\\][\w.-]+)*[/\\](?=\w)")
_QUESTION = lazy(r"(?i)(?:how|why|what|which|where|when|who)\b(?!.*\b(?:it|they|that|this)\b)")
_INVERSION = lazy(
    r"(?i)(?:\b(?:do|does|did|can|could|will|would|should|help)|(?:^|why |how )(?:is|are|was|were)|^what)"
    r" (?:(?:an?|the|my|our) )?$"
)
_RULE = lazy(
    r"(?i)(?:but |and |please )*(?:do not|don['’]t|never|leave .* alone)\b|[请請]?(?:不要|[别別][动動改碰用])"
)

_ANSWER_WEIGHT = 0.6  # what the agent says counts for less than what the person asks
_LONG_ANSWER = 300  # characters past which an answer's words count for less and less
_OPENING = 4.0  # how much more the first thing named weighs; the next ones get a falling share
_GENERAL_WEIGHT = 0.15
_WORD_COST = 0.12  # as a share of the top term's weight, so that a word must earn its place
_SECOND_PHRASE = 0.35  # the share of the first phrase's score that a second must add


class _Clause(NamedTuple):
    text: str
    tokens: list[Token]
    weight: float
    turn: int
    is_name: bool  # it stood in title marks


class _Phrase(NamedTuple):
    text: str
    terms: frozenset[str]
    size: float  # in words, or their equivalent
    bonus: float
    place: int = 0  # of its clause in the conversation


def phrase_title(turns: Sequence[Exchange]) -> str:
    """Empty if the conversation holds no usable words."""
    ranked = ranked_phrases(turns)
    return ranked[0] if ranked else ""


def ranked_phrases(turns: Sequence[Exchange]) -> list[str]:
    """The title, then other phrases about the conversation, each adding something new."""
    clauses = list(_clauses(turns))
    weights = _weights(clauses)
    phrases = {p._replace(place=n) for n, clause in enumerate(clauses) for p in _phrases(clause)}
    chosen: list[tuple[float, _Phrase]] = []
    while phrases and len(chosen) < 6:
        score, best = max(
            ((_score(p, weights), p) for p in phrases), key=lambda x: (x[0], -x[1].place, x[1].text)
        )
        chosen.append((score, best))
        phrases = {p for p in phrases if not p.terms & best.terms}
    texts = [phrase.text for _, phrase in chosen]
    for score, second in chosen[1:3]:  # a short phrase leaves room for another
        first = chosen[0][1]
        joint = "：" if columns(first.text) > len(first.text) else ": "
        both = joint.join(p.text for p in sorted((first, second), key=lambda p: p.place))
        is_new = second.size > 1 and not terms(first.text) & terms(second.text)
        if score >= _SECOND_PHRASE * chosen[0][0] > 0 and is_new and _fits(both):
            texts = [both, *(text for text in texts[1:] if text != second.text)]
            break
    return [*map(_capitalized, texts[:1]), *texts[1:]]


def _clauses(turns: Sequence[Exchange]) -> Iterator[_Clause]:
    sample = spread(turns, _MOST_TURNS)
    share = _READ_CHARS // max(2 * len(sample), 1)
    for number, turn in enumerate(sample):
        for text, weight in ((turn.asked, 1.0), (turn.answered, _ANSWER_WEIGHT)):
            text = excerpt(text, share).replace(MASK, ",")
            weight *= 1 if weight == 1 else min(1, _LONG_ANSWER / max(len(text), 1)) ** 0.5
            text = _FOLDERS.sub("", _URL.sub(r"\1", without_code(text).strip() or text))
            for sentence in sentences(re.sub(r"[`*]|(?m:^#+ )", "", past_greeting(text))):
                marked = {one_line(name) for name in _TITLE_MARKS.findall(sentence)}
                for part in map(one_line, _CLAUSE_END.split(sentence)):
                    # "Don't touch the schema" names the one thing that the conversation is not about.
                    if not (is_small_talk(part) or _RULE.match(part)):
                        yield _Clause(part, tokens(part), weight, number, part in marked)


def _weights(clauses: Sequence[_Clause]) -> dict[str, float]:
    """A term weighs more the more often it occurs, and the more turns it occurs in."""
    counts: dict[str, float] = {}
    turns: dict[str, set[int]] = {}
    names: Counter[str] = Counter()
    order: dict[str, int] = {}  # how many clauses with content came before its first use
    groups = 0
    for clause in clauses:
        for token in clause.tokens:
            for term in token.terms:
                counts[term] = counts.get(term, 0) + clause.weight
                turns.setdefault(term, set()).add(clause.turn)
                order.setdefault(term, groups)
                first = clause.text[token.start]
                names[term] += (
                    clause.is_name or (token.start > 0 and first.isupper()) or "ァ" <= first <= "ヿ"
                )
        groups += any(token.terms for token in clause.tokens)
    weights = {}
    for term, count in counts.items():
        weight = math.sqrt(count * math.sqrt(len(turns[term])))
        # A subject is named at the start, and is "it" from then on.
        weight *= 1 + _OPENING / (2 + order[term])
        weight *= 1.2 if names[term] else 1
        weights[term] = weight * (_GENERAL_WEIGHT if term in general_terms() or term.isdigit() else 1)
    top = max(weights.values(), default=1)
    return {term: (weight / top) ** 2 for term, weight in weights.items()}


def _phrases(clause: _Clause) -> Iterator[_Phrase]:
    """Runs that start and end with a whole group of content words, and short questions entire."""
    found = clause.tokens
    roles = ["break", *(token.role for token in found), "break"]
    bonus = max(clause.weight, 0.3) ** 0.5 * (1 + 0.3 / (1 + clause.turn))
    if clause.is_name and found:
        yield _phrase(clause.text, found, bonus * 1.5)
    for first in range(len(found)):
        if roles[first + 1] != "content" or roles[first] == "content":
            continue
        # In "how does water freeze", the words after "does" are not a phrase.
        inverted = _INVERSION.search(clause.text, 0, found[first].start)
        for last in range(first, len(found)):
            text = clause.text[found[first].start : found[last].end]
            if roles[last + 1] == "break":
                break
            if not _fits(text):
                if "link" not in roles[first + 1 : last + 2]:  # one group, too long to keep whole
                    yield _phrase(_shortened(text), found[first : max(last, first + 1)], bonus * 0.6)
                break
            if roles[last + 1] == "content" and roles[last + 2] != "content":
                whole = roles[first] == roles[last + 2] == "break" and last > first
                yield _phrase(
                    text, found[first : last + 1], bonus * (0.5 if inverted else 1.2 if whole else 1)
                )
    if _QUESTION.match(clause.text) and clause.weight == 1 and roles[-2] == "content" and _fits(clause.text):
        yield _phrase(clause.text, found, bonus)


def _phrase(text: str, found: Sequence[Token], bonus: float) -> _Phrase:
    wide = columns(text) - len(text)
    size = wide / 2.5 + len(re.findall(r"[^\s\u3000-\uffef]+", text))
    return _Phrase(text, frozenset(term for token in found for term in token.terms), size, bonus)


def _score(phrase: _Phrase, weights: Mapping[str, float]) -> float:
    held = math.fsum(weights[term] for term in phrase.terms)
    lone_word = 0.7 if phrase.size <= 1 else 1
    return held * phrase.bonus * lone_word / (1 + _WORD_COST * max(phrase.size - 3, 0))


def _fits(text: str) -> bool:
    return columns(text) <= MAX_COLUMNS and len(text.split()) <= MAX_WORDS


def _shortened(text: str) -> str:
    text = text[: 2 * MAX_COLUMNS]
    while not _fits(text):
        text = text.rpartition(" ")[0] or text[:-1]
    return text


def _capitalized(text: str) -> str:
    """A file name or a word such as `iPhone` stays as typed."""
    first = text.split()[0].rstrip(":")
    return text[0].upper() + text[1:] if first.isalpha() and first.islower() else text
