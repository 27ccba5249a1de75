"""A message with the words that a line quotes marked in it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_AROUND_CHARS = 400  # kept before the first quotation, and after the last
_CUT = " … "


@dataclass(frozen=True)
class Stretch:
    text: str
    is_quoted: bool = False


def marked(text: str, quotations: Sequence[str]) -> list[Stretch]:
    stretches = []
    position = 0
    for start, end in sorted(span for quotation in quotations for span in _spans(quotation, text)):
        if start >= position:
            stretches += [Stretch(text[position:start]), Stretch(text[start:end], is_quoted=True)]
            position = end
    if not stretches:
        return [Stretch(text)]
    before = stretches[0].text
    if len(before) > _AROUND_CHARS:
        stretches[0] = Stretch(f"…{before[-_AROUND_CHARS:]}")
    after = text[position:]
    stretches.append(Stretch(f"{after[:_AROUND_CHARS]}…" if len(after) > _AROUND_CHARS else after))
    return [stretch for stretch in stretches if stretch.text]


def holds(text: str, quotation: str) -> bool:
    return bool(_spans(quotation, text))


def _spans(quotation: str, text: str) -> list[tuple[int, int]]:
    """A long quotation was stored without its middle or its end, so what is left is sought."""
    if whole := _find(quotation, text):
        return [whole.span()]
    return [
        found.span() for piece in quotation.removesuffix("…").split(_CUT) if (found := _find(piece, text))
    ]


def _find(words: str, text: str) -> re.Match[str] | None:
    pattern = r"\s+".join(map(re.escape, words.split()))
    return re.search(pattern, text) if pattern else None
