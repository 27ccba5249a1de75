"""Whether what a model offered is a title. Form decides, since it is the same in every language."""

import re

from hermes_common.base.text import columns
from hermes_common.languages.stems import subject_words

from .junk import AN_ANSWER, unfit_reason
from .prompt import VERDICTS
from .reply import Reply
from .words import is_in_capitals

_CONTROL_WORD = "a control word, not a title"
_FIRST_WORD = re.compile(r"(?P<word>[^\W\d]+)(?:$|[:,.(]| [-–—(])")
_SHORTEST_COMMAND = 4  # shorter words in capitals are mostly acronyms
_LONE_WORD_COLUMNS = 12  # a wider one is a compound, or a phrase in a script with no spaces
_SENTENCE_WORDS = 5
_MANY_SUBJECT_WORDS = 4


def rejection(reply: Reply, context: str, *, translated: bool, styled: bool) -> str:
    """Why it can't be stored, or "". A `translated` title need share no word with the `context`."""
    if reason := unfit_reason(reply.title):
        return reason
    if _opens_with_command(reply.title, context, styled=styled):
        return _CONTROL_WORD
    own = subject_words(reply.title)
    shared = own & subject_words(context)
    if reply.ends_as_sentence and _is_remark(reply.title, own, shared):
        return AN_ANSWER
    if reply.structured or shared:
        return ""
    if _is_lone_word(reply.title) or is_in_capitals(reply.title):
        return _CONTROL_WORD
    is_unrelated = len(own) >= _MANY_SUBJECT_WORDS or reply.explained
    return AN_ANSWER if is_unrelated and not translated else ""


def _opens_with_command(title: str, context: str, *, styled: bool) -> bool:
    """As `KEEP` does, alone or before its reasons. A style may ask for a label in capitals."""
    opening = _FIRST_WORD.match(title)
    if not opening:
        return False
    word = opening["word"]
    if word.casefold() in VERDICTS:
        return word == title or not styled
    is_shouted = is_in_capitals(word) and len(word) >= _SHORTEST_COMMAND
    if not is_shouted:
        return False
    if word == title:
        return word not in context
    return not styled and word.casefold() not in context.casefold()


def _is_remark(sentence: str, own: set[str], shared: set[str]) -> bool:
    """A whole sentence may name the link that it can't open, but most of its words are its own."""
    is_long = max(len(sentence.split()), len(own)) >= _SENTENCE_WORDS
    return not shared or (is_long and 2 * len(shared) < len(own))


def _is_lone_word(title: str) -> bool:
    return " " not in title and columns(title) <= _LONE_WORD_COLUMNS
