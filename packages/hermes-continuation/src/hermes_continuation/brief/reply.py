"""The model's reply, as proposals. Nothing in them is believed yet."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from hermes_common.base.records import JsonObject, dig, list_at, text_at
from hermes_common.conversation.completer import ModelError, final_text

from .finding import FindingKind

_MOST_RULES = 60
_MOST_OF_A_KIND = 8
_LANGUAGE = re.compile(r"[A-Z][a-zå]{1,19}(?: \(?[A-Z][a-zå]{1,19}\)?)?")  # it goes into the next prompt
_LONGEST_NUMBER = 9
_KEYS: dict[str, FindingKind] = {
    "goal": "goal",
    "rules": "rule",
    "open": "open",
    "next_step": "next_step",
    "plan": "plan",
    "decisions": "decision",
    "facts": "fact",
    "dead_ends": "dead_end",
}


@dataclass(frozen=True)
class Cited:
    text: str
    cites: tuple[int | None, ...]  # None for one that is no number


@dataclass(frozen=True, kw_only=True)
class Proposal:
    kind: FindingKind
    says: Cited
    scope: str = ""
    waiting_for: str = ""
    ended_by: Cited | None = None


@dataclass(frozen=True)
class Closing:
    note: int | None
    because: Cited


@dataclass(frozen=True)
class Reply:
    proposals: tuple[Proposal, ...]
    closings: tuple[Closing, ...]
    language: str


def read_reply(text: str) -> Reply:
    """Raises `ModelError` for junk, and for a reply that was cut off."""
    given = _json_object(final_text(text)) or _json_object(text)  # a quotation may hold a code fence
    if not isinstance(given.get("goal"), dict):
        raise ModelError("The model's reply was not the JSON that was asked for.")
    language = text_at(given, "language").strip()
    return Reply(
        proposals=tuple(_proposals(given)),
        closings=tuple(
            Closing(_number(dig(item, "note")), _cited(item)) for item in list_at(given, "closed")
        ),
        language=language if _LANGUAGE.fullmatch(language) else "",
    )


def _json_object(text: str) -> JsonObject:
    """The first in the text, unless it follows a tag and so may be part of the reasoning."""
    before, brace, rest = text.partition("{")
    if not brace or "<" in before:
        return {}
    try:
        found: JsonObject = json.JSONDecoder(strict=False).raw_decode(brace + rest)[0]
    except (ValueError, RecursionError):
        return {}
    return found


def _proposals(given: JsonObject) -> Iterator[Proposal]:
    for key, kind in _KEYS.items():
        items = list_at(given, key) or [given.get(key)]
        for item in items[: _MOST_RULES if kind == "rule" else _MOST_OF_A_KIND]:
            says = _cited(item)
            ended_by = _cited(dig(item, "ended_by"))
            if says.text:
                yield Proposal(
                    kind=kind,
                    says=says,
                    scope=text_at(item, "scope").strip(),
                    waiting_for=text_at(item, "waiting_for").strip().lower(),
                    ended_by=ended_by if ended_by.text or ended_by.cites else None,
                )


def _cited(item: object) -> Cited:
    if isinstance(item, str):
        return Cited(item.strip(), ())
    steps = [step for step in list_at(item, "text") if isinstance(step, str)]
    text = text_at(item, "quote") or text_at(item, "text") or "\n".join(steps)
    cites = dig(item, "cites")
    listed = cites if isinstance(cites, list) else [cites]
    return Cited(text.strip(), tuple(_number(number) for number in listed if number is not None))


def _number(value: object) -> int | None:
    digits = str(value).strip("[] ")
    return int(digits) if digits.isdecimal() and len(digits) <= _LONGEST_NUMBER else None
