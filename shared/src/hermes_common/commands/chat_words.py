"""Splitting what was typed after a slash command. Unlike a shell, it keeps `Bob's` and `C:\\x` whole."""

import re
from collections.abc import Sequence

from ..profile.settings import S
from .command import Plugin
from .options import JSON, Option
from .prose import Word, flags_first

# A quote counts only where a value starts, and a backslash never does.
_WORD = re.compile(r"""([\w-]+=)?(?:"([^"]*)"|'([^']*)'|“([^”]*)”)(?!\S)|\S+""")


def split(text: str) -> list[str]:
    return [_value(match) for match in _WORD.finditer(text)]


def typed_words(text: str) -> list[Word]:
    words = []
    end = 0
    for match in _WORD.finditer(text):
        value = _value(match)
        words.append(Word(value, match[0], gap=text[end : match.start()], is_quoted=value != match[0]))
        end = match.end()
    return words


def read_words(plugin: Plugin[S], text: str) -> list[str]:
    """As `split`, but a command's free text is taken exactly as typed."""
    words = split(text)
    command = plugin.command(words[0].lower()) if words else None
    if command and any(option.is_prose for option in command.options):
        return [words[0], *flags_first(command.options, typed_words(text)[1:])]
    if command and any(option.kind == "words" for option in command.options):
        return _with_free_text(command.options, text)
    return words


def _with_free_text(options: Sequence[Option], text: str) -> list[str]:
    matches = list(_WORD.finditer(text))
    words = [_value(match) for match in matches]
    switches = {"--help", "-h", JSON.name, *(option.name for option in options if option.kind == "switch")}
    valued = {option.name for option in options if not option.positional} - switches
    arguments_first = sum(option.positional for option in options) - 1
    flags: list[str] = []
    arguments: list[str] = []
    start = 1
    while start < len(words):
        if words[start] in switches | valued:
            size = 2 if words[start] in valued else 1
            flags += words[start : start + size]
            start += size
        elif len(arguments) < arguments_first:
            arguments.append(words[start])
            start += 1
        else:
            break
    else:
        return words
    end = len(words)
    while words[end - 1] in switches:
        end -= 1
    free = words[start] if end == start + 1 else text[matches[start].start() : matches[end - 1].end()]
    return [words[0], *flags, *words[end:], "--", *arguments, free]


def _value(match: re.Match[str]) -> str:
    key, *quotings = match.groups()
    inner = next((text for text in quotings if text is not None), None)
    return match[0] if inner is None else (key or "") + inner
