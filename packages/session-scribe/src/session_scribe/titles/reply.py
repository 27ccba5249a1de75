"""From a model's reply to the title in it."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from hermes_common.base.redact import MASK, scrub
from hermes_common.base.text import columns, one_line
from hermes_common.conversation.completer import final_text
from hermes_common.languages.lists import any_of

_REPLY_CHARS = 20_000
_LIST_COLUMNS = 60  # past this, a subtitle is dropped
_FEWEST_MAIN_WORDS = 3
_MOST_WRAPPINGS = 8
_QUOTE_PAIRS = ('""', "''", "“”", "‘’", "「」", "『』", "《》", "«»", "``", "**", "__")
_JSON_TITLE = re.compile(r'(?i)"title"\s*:\s*("(?:[^"\\]|\\.){0,400}")')
_NO_NEW_TITLE = re.compile(r'(?i)"verdict"\s*:\s*"(?:keep|none)"|"title"\s*:\s*null')
_SENTENCE_END = re.compile(r"""[.!?…。！？؟۔।][\s"'”’」』»*_`]*$""")
_TAG = re.compile(r"(?i)</?(?:title|h1)>")
_HEADING_OR_BULLET = re.compile(r"^(?:#{1,6} |[-*•] |1\. )")
_EMPHASIS = re.compile(r"\*\*|`(?!``)")
_SUBTITLE = re.compile(r": | [-–—] ")


@dataclass(frozen=True, kw_only=True)
class Reply:
    title: str = ""
    structured: bool = False
    declines: bool = False  # it says that there is no title, or that the present one stays
    ends_as_sentence: bool = False  # before its full stop was taken off
    explained: bool = False  # more lines follow the title


class _Labels:
    def __init__(self) -> None:
        label = any_of(lambda language: language.title_labels)
        lead = r"(?:[\w'’]+[,!]? ){0,5}"
        self.anywhere = re.compile(rf"(?i){label}")
        self.opening = re.compile(rf"(?i)^{label}\** ?[:：]\**\s*")
        self.after_lead = re.compile(rf"(?i)^\W*{lead}{label}(?: \w+){{0,4}}\** ?[:：]\** *(?=[^\s*])")
        # The title quoted in a sentence: `A good title would be "Router setup".`
        self.offer = re.compile(
            rf'(?i){label}[^"“]{{0,60}}["“](?P<title>[^"”]{{3,100}})(?:["”]\**\.|\.["”])$'
        )


@cache
def _labels() -> _Labels:
    return _Labels()


def read_reply(reply: str) -> Reply:
    """What the model meant as the title, without reasoning, fences, JSON, labels, quotes or secrets."""
    text = final_text(reply[-_REPLY_CHARS:])
    if _NO_NEW_TITLE.search(text):
        return Reply(structured=True, declines=True)
    field = _JSON_TITLE.search(text)
    lines = _lines(_decoded(field[1]) if field else text)
    offered = lines if field else _from_the_title_on(lines)
    if not offered:
        return Reply()
    return Reply(
        title=_without_long_subtitle(_unwrapped(offered[0])),
        structured=bool(field),
        ends_as_sentence=bool(_SENTENCE_END.search(offered[0])),
        explained=len(offered) > 1,
    )


def _decoded(json_string: str) -> str:
    try:
        return str(json.loads(json_string, strict=False))
    except ValueError:
        return json_string


def _lines(text: str) -> list[str]:
    masked = _TAG.sub("", scrub(text)).replace(MASK, " ")
    return [line for line in map(one_line, masked.splitlines()) if _unwrapped(line)]


def _from_the_title_on(lines: Sequence[str]) -> Sequence[str]:
    """A line that says it holds the title wins. A lead-in that promises none opens reasoning or a list."""
    labels = _labels()
    if not lines:
        return lines
    first, *rest = lines
    if labelled := [line for line in rest if labels.opening.match(line.lstrip("*# "))]:
        return labelled[-1:]
    if _unwrapped(first).endswith((":", "：")):
        return rest if labels.anywhere.search(first) else []
    if offered := labels.offer.search(first):
        return [offered["title"]]
    if not labels.opening.match(first.lstrip('*#"「 ')) and labels.after_lead.match(first):
        return [labels.after_lead.sub("", _unwrapped(first)), *rest]
    return lines


def _without_long_subtitle(title: str) -> str:
    main = _SUBTITLE.split(title)[0]
    return main if columns(title) > _LIST_COLUMNS and len(main.split()) >= _FEWEST_MAIN_WORDS else title


def _unwrapped(text: str) -> str:
    for _ in range(_MOST_WRAPPINGS):
        before = text
        text = _HEADING_OR_BULLET.sub("", text)
        text = _labels().opening.sub("", text)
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
