"""From a model's reply to the title in it."""

import json
import re
from collections.abc import Sequence
from functools import cache

from hermes_common.base.redact import MASK, scrub
from hermes_common.base.text import columns, one_line
from hermes_common.conversation.completer import final_text
from hermes_common.languages.lists import any_of, any_wording

_REPLY_CHARS = 20_000
_OFFER_CHARS = 2000
_LIST_COLUMNS = 60  # past this, a subtitle is dropped
_FEWEST_MAIN_WORDS = 3
_SHORTEST_WORD_LIST = 3
_MOST_WRAPPINGS = 8
_QUOTE_PAIRS = ('""', "''", "“”", "‘’", "「」", "『』", "《》", "«»", "``", "**", "__")
_JSON_TITLE = re.compile(r'(?i)"title"\s*:\s*("(?:[^"\\]|\\.){0,400}")')
_TAG = re.compile(r"(?i)</?(?:title|h1)>")
_HEADING_OR_BULLET = re.compile(r"^(?:#{1,6} |[-*•] |1\. )")
_EMPHASIS = re.compile(r"\*\*|`(?!``)")
_SUBTITLE = re.compile(r": | [-–—] ")


class _Wordings:
    def __init__(self) -> None:
        lead = any_wording(lambda language: language.label_lead_wordings)
        label = any_of(lambda language: language.title_labels)
        tail = any_wording(lambda language: language.label_tail_wordings)
        verb = any_wording(lambda language: language.label_verb_wordings)
        offer = any_wording(lambda language: language.offer_wordings)
        reasoning = any_wording(lambda language: language.reasoning_wordings)
        self.label = re.compile(rf"(?i)^{lead}?{label}(?: {tail})?\**(?: ?[:：]| {verb}\b:?)\**\s*")
        # The title named within a sentence: `A good title would be "Router setup"`.
        self.offer = re.compile(rf'(?i){offer}:? \**["“](?P<title>[^"”\n]{{3,100}})["”]')
        self.reasoning = re.compile(rf"(?i)\W*{reasoning}\W*:")


@cache
def _wordings() -> _Wordings:
    return _Wordings()


def clean(reply: str) -> str:
    """What the model meant as the title, without reasoning, fences, JSON, labels, quotes or secrets."""
    text = _titling_part(final_text(reply[-_REPLY_CHARS:]))
    text = _TAG.sub("", scrub(text)).replace(MASK, " ")
    lines = [_unwrapped(one_line(line)) for line in text.splitlines()]
    return _without_long_subtitle(_title_line([line for line in lines if line]))


def _titling_part(text: str) -> str:
    wordings = _wordings()
    if field := _JSON_TITLE.search(text):
        try:
            return str(json.loads(field[1], strict=False))
        except ValueError:
            return field[1]
    if offered := wordings.offer.search(text[-_OFFER_CHARS:]):
        return offered["title"]
    if wordings.reasoning.match(text):
        labelled = [line for line in text.splitlines() if wordings.label.match(line.strip("* "))]
        return labelled[-1] if labelled else ""
    return text


def _title_line(lines: Sequence[str]) -> str:
    """After a lead-in comes the title, unless it is a list of single words."""
    if not lines:
        return ""
    first, *rest = lines
    if first.endswith((":", "：")) and rest and not _is_word_list(rest):
        return rest[0]
    return first


def _is_word_list(lines: Sequence[str]) -> bool:
    return len(lines) >= _SHORTEST_WORD_LIST and lines[0].isascii() and " " not in lines[0]


def _without_long_subtitle(title: str) -> str:
    main = _SUBTITLE.split(title)[0]
    return main if columns(title) > _LIST_COLUMNS and len(main.split()) >= _FEWEST_MAIN_WORDS else title


def _unwrapped(text: str) -> str:
    for _ in range(_MOST_WRAPPINGS):
        before = text
        text = _HEADING_OR_BULLET.sub("", text)
        text = _wordings().label.sub("", text)
        text = _unquoted(text.strip().rstrip(".。 "))
        if "```" not in text:
            text = _EMPHASIS.sub("", text)
        if text == before:
            break
    return text


def _unquoted(text: str) -> str:
    for pair in _QUOTE_PAIRS:
        closing = pair[1]
        inner = text[1:-1]
        if len(text) > 1 and text[0] + text[-1] == pair and closing not in inner.strip(closing):
            text = inner.strip()
    return text
