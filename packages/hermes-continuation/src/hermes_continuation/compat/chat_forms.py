"""`/continuation`: the usual flags, and also 0.3's `{json}` and `key=value` forms and replies."""

import json
import re
from dataclasses import dataclass

from hermes_common.base.errors import UserError
from hermes_common.base.records import JsonObject
from hermes_common.commands import chat
from hermes_common.commands.chat_words import read_words, typed_words
from hermes_common.commands.command import Command, Plugin
from hermes_common.commands.dispatch import Answer, Dispatcher
from hermes_common.commands.parsing import Parsed, parse

from ..settings import Settings
from .keywords import read_chat_keywords, read_tool_arguments

_KEY = re.compile(r"[A-Za-z][\w-]*=")
_GENERAL = ("", "help", "--help", "-h", "--version", "version", "--json")


@dataclass(frozen=True)
class _MixedForm:
    pairs: JsonObject
    flags: str  # as typed, with their values


def reply(dispatcher: Dispatcher[Settings], text: str) -> str:
    caller = dispatcher.place.caller
    text = text.strip()
    if _is_keywords(text):
        text = f"create {text}"
    verb = next(iter(text.split()), "")
    command = dispatcher.plugin.command(verb.lower())
    if command is None and verb not in _GENERAL:
        unknown = UserError(f"{verb}. See `{dispatcher.place.prefix} help`.")
        return chat.failure("Unknown handoff subcommand", unknown, caller)
    try:
        keywords = _read_keywords(dispatcher, command, text.removeprefix(verb).lstrip())
    except UserError as error:
        return chat.failure("Handoff command error", error, caller)
    try:
        if command and keywords:
            result = dispatcher.run(command, keywords.values, wants_json=keywords.wants_json)
            answer = Answer(result, keywords.wants_json)
        else:
            answer = dispatcher.answer(read_words(dispatcher.plugin, _with_flags(text)))
    except (UserError, OSError) as error:
        return chat.failure(f"Handoff {verb.lower()} failed", error, caller)
    return chat.render(answer, caller)


def rewrite_handoff(plugin: Plugin[Settings], text: str) -> str | None:
    """A Hermes command owns `/handoff`, but on a messaging platform it has no use for our verbs."""
    match = re.fullmatch(r"(?is)/handoff(?:@\w+)?\s+(?P<words>(?P<verb>\S+).*)", text.strip())
    if match is None:
        return None
    if plugin.command(match["verb"].lower()) or re.match(r"\{|[\w-]+=|help$|--help$|-h$", match["verb"]):
        return f"/{plugin.info.slash} {match['words']}"
    return None


def _is_keywords(text: str) -> bool:
    return text.startswith("{") or _KEY.match(text) is not None


def _read_keywords(
    dispatcher: Dispatcher[Settings], command: Command[Settings] | None, text: str
) -> Parsed | None:
    """None if the text is in neither of 0.3's forms. Flags may stand among `key=value` pairs."""
    if command is None or not _is_keywords(text):
        return None
    if text.startswith("{"):
        return Parsed(read_tool_arguments(command, _json_object(text)), wants_json=False)
    plugin = dispatcher.plugin
    mixed = _told_apart(text)
    values = dict(read_chat_keywords(plugin, command, mixed.pairs))
    flags = read_words(plugin, command.name + mixed.flags)[1:]
    parsed = parse(command.options, flags, f"{dispatcher.place.prefix} {command.name}")
    for option in command.options:
        earlier = values.get(option.key)
        value = parsed.values[option.key]
        if isinstance(earlier, tuple) and isinstance(value, tuple):
            values[option.key] = earlier + value
        elif value != option.default:
            values[option.key] = value
    return Parsed(values, parsed.wants_json)


def _json_object(text: str) -> JsonObject:
    try:
        return dict(json.loads(text))
    except (ValueError, RecursionError) as error:
        raise UserError(f"That is not valid JSON ({error}). Fix it, or use key=value.") from error


def _told_apart(text: str) -> _MixedForm:
    pairs: dict[str, str] = {}
    flags = ""
    key = ""
    for word in typed_words(text):
        if _KEY.match(word.typed):
            key, _, value = word.value.partition("=")
            pairs[key] = value
        elif word.flag.startswith("--") or not key:
            key = ""
            flags += word.gap + word.typed
        else:  # `goal=Fix Bob's build` needs no quotes
            pairs[key] += f" {word.value}"
    return _MixedForm(pairs, flags)


def _with_flags(text: str) -> str:
    """`resume PATH markdown` and `resume PATH markdown=yes` mean `--markdown`."""
    if not text.lower().startswith("resume"):
        return text
    text = re.sub(r"(?i)\smarkdown=(?:0|false|no|n|off)$", "", text)
    return re.sub(r"(?i)\smarkdown(?:=(?:1|true|yes|y|on))?$", " --markdown", text)
