"""Text that a messaging platform only shows: Hermes' gateway uploads no file for it, and nobody is pinged.

What would set either off is split by a character that takes no room, so the text reads the same.
"""

import re

from .text import printable

_JOINER = "\u2060"
_FENCE = "```"

_BACKTICK_IN_RUN = re.compile(r"`(?=``)")
# Each matches what stands before the split. A code block protects from none of them.
_TRIGGER = re.compile(
    r"""
      media(?=:)                               # the gateway's tag for an upload
    | \[(?=\[(?:as_document|audio_as_voice))   # its directives, which it cuts out
    | !(?=\[)                                  # a Markdown image
    | <(?=[@!]|img|at\b|users/)                # an HTML image, and the platforms' markup for a mention
    | (?<![a-z0-9])@(?=\S)                     # a mention, but not a mail address
    | @(?=everyone|here)                       # Discord finds these within a word too
    """,
    re.IGNORECASE | re.VERBOSE,
)
_SLASH_BEFORE_FILE_NAME = re.compile(r"[/\\](?=[\w.-]*\.\w)")


def inert(text: str) -> str:
    """Every reply to a chat passes here. A path in a `code_block` stays exact, so that it can be copied."""
    lines = _split_after(_TRIGGER, printable(text)).split("\n")
    fences_left = lines.count(_FENCE)
    in_block = False
    shown = []
    for line in lines:
        if line == _FENCE and (in_block or fences_left > 1):
            in_block = not in_block
            fences_left -= 1
            shown.append(line)
        elif in_block:
            shown.append(_without_fences(line))
        else:
            shown.append(_split_after(_SLASH_BEFORE_FILE_NAME, _without_fences(line)))
    return "\n".join(shown)


def code_block(text: str) -> str:
    """The gateway ends a block at the next three backticks, however long its fence is."""
    return f"{_FENCE}\n{_without_fences(printable(text))}\n{_FENCE}"


def without_joiners(text: str) -> str:
    """What a person copied from a reply, as it was before `inert`."""
    return text.replace(_JOINER, "")


def _without_fences(text: str) -> str:
    return _split_after(_BACKTICK_IN_RUN, text)


def _split_after(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(rf"\g<0>{_JOINER}", text)
