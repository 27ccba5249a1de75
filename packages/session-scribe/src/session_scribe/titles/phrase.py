"""A title with no model: the phrase from the conversation that holds most of what it keeps returning to."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from hermes_common.base.text import columns
from hermes_common.languages.lists import any_wording

from .clauses import Clause, clauses_of, term_weights
from .exchanges import Exchange
from .ownership import Origin, Suggestion
from .words import Token, terms

_MOST_COLUMNS = 58
_MOST_WORDS = 9
_MOST_PHRASES = 6
_PARTNERS = 2  # how many of the next best phrases may join the first
_PARTNER_SHARE = 0.35  # the share of the first phrase's score that a second must add

_WIDE_CHARS_PER_WORD = 2.5
_FREE_WORDS = 3
_WORD_COST = 0.12  # as a share of the top term's weight, so that a word must earn its place
_LEAST_CLAUSE_WEIGHT = 0.3
_EARLY_GAIN = 0.3  # for the first exchange; the next ones get a falling share

# What a phrase's score is multiplied by.
_MARKED_NAME = 1.5
_BETWEEN_BREAKS = 1.2
_LONE_WORD = 0.7
_CUT_SHORT = 0.6
_AFTER_INVERSION = 0.5


@dataclass(frozen=True)
class _Candidate:
    text: str
    tokens: Sequence[Token]
    factor: float = 1


@dataclass(frozen=True)
class _Phrase:
    text: str
    terms: frozenset[str]
    size: float  # in words, or their equivalent
    score: float
    place: int  # of its clause in the conversation


def from_phrases(exchanges: Sequence[Exchange]) -> Suggestion | None:
    """None if the conversation holds no usable words."""
    ranked = ranked_phrases(exchanges)
    return Suggestion(ranked[0], Origin.PHRASE) if ranked else None


def ranked_phrases(exchanges: Sequence[Exchange]) -> list[str]:
    """The title, then other phrases about the conversation, each adding something new."""
    chosen = _best_distinct(list(_phrases(exchanges)))
    if not chosen:
        return []
    first, *others = chosen
    partner = next((other for other in others[:_PARTNERS] if _may_join(first, other)), None)
    if partner is None:
        return [_capitalized(first.text), *(other.text for other in others)]
    rest = [other.text for other in others if other.text != partner.text]
    return [_capitalized(_joined(first, partner)), *rest]


def _best_distinct(phrases: Sequence[_Phrase]) -> list[_Phrase]:
    chosen: list[_Phrase] = []
    while phrases and len(chosen) < _MOST_PHRASES:
        best = max(phrases, key=lambda phrase: (phrase.score, -phrase.place, phrase.text))
        chosen.append(best)
        phrases = [phrase for phrase in phrases if not phrase.terms & best.terms]
    return chosen


def _may_join(first: _Phrase, second: _Phrase) -> bool:
    """A short phrase leaves room for another."""
    adds_enough = second.score >= _PARTNER_SHARE * first.score > 0
    is_new = second.size > 1 and not terms(first.text) & terms(second.text)
    return adds_enough and is_new and _fits(_joined(first, second))


def _joined(first: _Phrase, second: _Phrase) -> str:
    colon = "：" if _wide_characters(first.text) else ": "
    in_order = sorted((first, second), key=lambda phrase: phrase.place)
    return colon.join(phrase.text for phrase in in_order)


def _phrases(exchanges: Sequence[Exchange]) -> Iterator[_Phrase]:
    clauses = clauses_of(exchanges)
    weights = term_weights(clauses)
    for place, clause in enumerate(clauses):
        earliness = 1 + _EARLY_GAIN / (1 + clause.exchange)
        standing = max(clause.weight, _LEAST_CLAUSE_WEIGHT) ** 0.5 * earliness
        for candidate in _candidates(clause):
            yield _scored(candidate, weights, standing, place)


def _scored(candidate: _Candidate, weights: Mapping[str, float], standing: float, place: int) -> _Phrase:
    held = frozenset(term for token in candidate.tokens for term in token.terms)
    spaced_words = re.findall(r"[^\s\u3000-\uffef]+", candidate.text)
    size = _wide_characters(candidate.text) / _WIDE_CHARS_PER_WORD + len(spaced_words)
    score = math.fsum(weights[term] for term in held) * (standing * candidate.factor)
    if size <= 1:
        score *= _LONE_WORD
    score /= 1 + _WORD_COST * max(size - _FREE_WORDS, 0)
    return _Phrase(candidate.text, held, size, score, place)


def _candidates(clause: Clause) -> Iterator[_Candidate]:
    """Runs that start and end with a whole group of content words, and names and short questions entire."""
    if clause.is_name and clause.tokens:
        yield _Candidate(clause.text, clause.tokens, _MARKED_NAME)
    for place, token in enumerate(clause.tokens):
        if token.role == "content" and clause.role_at(place - 1) != "content":
            yield from _runs_from(clause, place)
    ends_in_content = clause.role_at(len(clause.tokens) - 1) == "content"
    if clause.is_request and ends_in_content and _question().match(clause.text) and _fits(clause.text):
        yield _Candidate(clause.text, clause.tokens)


def _runs_from(clause: Clause, first: int) -> Iterator[_Candidate]:
    start = clause.tokens[first].start
    # In "how does water freeze", the words after "does" are not a phrase.
    inverted = _inversion().search(clause.text, 0, start)
    for last in range(first, len(clause.tokens)):
        if clause.role_at(last) == "break":
            return
        run = clause.tokens[first : last + 1]
        text = clause.text[start : run[-1].end]
        if not _fits(text):
            if all(token.role != "link" for token in run):  # one group, too long to keep whole
                yield _Candidate(_shortened(text), run[:-1] or run, _CUT_SHORT)
            return
        if clause.role_at(last) != "content" or clause.role_at(last + 1) == "content":
            continue
        if inverted:
            yield _Candidate(text, run, _AFTER_INVERSION)
        elif len(run) > 1 and clause.role_at(first - 1) == clause.role_at(last + 1) == "break":
            yield _Candidate(text, run, _BETWEEN_BREAKS)
        else:
            yield _Candidate(text, run)


@cache
def _question() -> re.Pattern[str]:
    return re.compile(any_wording(lambda language: language.question_wordings), re.IGNORECASE)


@cache
def _inversion() -> re.Pattern[str]:
    return re.compile(any_wording(lambda language: language.inversion_wordings) + "$", re.IGNORECASE)


def _wide_characters(text: str) -> int:
    return columns(text) - len(text)


def _fits(text: str) -> bool:
    return columns(text) <= _MOST_COLUMNS and len(text.split()) <= _MOST_WORDS


def _shortened(text: str) -> str:
    text = text[: 2 * _MOST_COLUMNS]
    while not _fits(text):
        text = text.rpartition(" ")[0] or text[:-1]
    return text


def _capitalized(text: str) -> str:
    """A file name or a word such as `iPhone` stays as typed."""
    first = text.split()[0].rstrip(":")
    return text[0].upper() + text[1:] if first.isalpha() and first.islower() else text
