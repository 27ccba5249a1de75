"""The front end for a conversation: `/NAME ...`."""

import re
from collections.abc import Callable
from typing import Any

from ..errors import describe
from ..patterns import lazy
from ..text import fenced, markdown_text, one_line, printable
from .dispatch import as_json, dispatch
from .table import JSON, Place, Plugin, Result

# A quote counts only where a value starts and a backslash never does, so `Bob's` and `C:\x` survive.
_WORD = lazy(r"""([\w-]+=)?(?:"([^"]*)"|'([^']*)'|“([^”]*)”)(?!\S)|\S+""")


def reply(plugin: Plugin[Any], text: str, find_place: Callable[[], Place]) -> str:
    """Never raises: Hermes would answer "Unknown command"."""
    place = None
    try:
        place = find_place()
        if plugin.chat_reply:
            return str(plugin.load(plugin.chat_reply)(text, place))
        return render(*dispatch(plugin, read_words(plugin, text), place), place)
    except Exception as error:
        return failure("error", error, place)


def failure(opening: str, error: Exception, place: Place | None) -> str:
    message = describe(error)
    return f"{opening}: {message if place and place.caller.is_owner else _inert(message)}"


def render(result: Result, wants_json: bool, place: Place) -> str:
    """A messaging platform reads Markdown and attaches files named in a reply, except in a code block."""
    lead, text = ("", as_json(result.data)) if wants_json else (result.lead, result.text)
    text = "\n".join(filter(None, (text, *(f"warning: {one_line(w)}" for w in result.warnings))))
    if text and not place.caller.is_owner:
        text = fenced(text)
    return printable("\n".join(filter(None, (lead, text))))


def split(text: str) -> list[str]:
    return [_value(match) for match in _WORD.finditer(text)]


def read_words(plugin: Plugin[Any], text: str) -> list[str]:
    """As `split`, but a command's free text is taken exactly as typed."""
    found = list(_WORD.finditer(text))
    words = [_value(match) for match in found]
    command = plugin.command(words[0].lower()) if words else None
    positional = [option for option in command.options if option.positional] if command else []
    if not command or not positional or positional[-1].kind != "words":
        return words
    switches = {"--help", "-h", JSON.name, *(o.name for o in command.options if o.kind == "switch")}
    valued = {o.name for o in command.options if not o.positional} - switches
    flags: list[str] = []
    values: list[str] = []
    index = 1
    while index < len(words):
        if words[index] in switches | valued:
            size = 2 if words[index] in valued else 1
            flags += words[index : index + size]
            index += size
        elif len(values) < len(positional) - 1:
            values.append(words[index])
            index += 1
        else:
            end = len(words)
            while words[end - 1] in switches:
                end -= 1
            typed = words[index] if end == index + 1 else text[found[index].start() : found[end - 1].end()]
            return [words[0], *flags, *words[end:], "--", *values, typed]
    return words


def _value(match: re.Match[str]) -> str:
    inner = next((group for group in match.groups()[1:] if group is not None), None)
    return match[0] if inner is None else (match[1] or "") + inner


def _inert(message: str) -> str:
    """Our errors put commands in backticks and may quote what the user typed."""
    parts = message.split("`")
    if len(parts) % 2 == 0:
        return markdown_text(message)
    return "`".join(p if i % 2 else re.sub(r"[*_\[\]<>]", r"\\\g<0>", p) for i, p in enumerate(parts))
