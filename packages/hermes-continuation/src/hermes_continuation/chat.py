"""`/continuation`: the usual flags, and also 0.3's `{json}` and `key=value` forms and replies."""

import json
import re

from hermes_common.commands import chat, dispatch
from hermes_common.commands.table import Command, Place, Result
from hermes_common.errors import UserError
from hermes_common.patterns import lazy

from .commands import PLUGIN
from .keywords import arguments

_KEYWORDS = lazy(r"\{|[A-Za-z][\w-]*=")
_GENERAL = ("", "help", "--help", "-h", "--version", "version", "--json")


def reply(text: str, place: Place) -> str:
    text = f"create {text.strip()}" if _KEYWORDS.match(text.strip()) else text.strip()
    verb, rest = [*text.split(None, 1), "", ""][:2]
    command = PLUGIN.command(verb.lower())
    if command is None and verb not in _GENERAL:
        return chat.failure(
            "Unknown handoff subcommand", UserError(f"{verb}. See `{place.prefix} help`."), place
        )
    try:
        given = _keywords(rest) if command and _KEYWORDS.match(rest) else None
        args = (
            arguments(command, given, typed=not rest.startswith("{"))
            if command and given is not None
            else None
        )
    except UserError as error:
        return chat.failure("Handoff command error", error, place)
    try:
        if command and args:
            result, wants_json = dispatch.run(PLUGIN, command, args, place), False
        else:
            result, wants_json = dispatch.dispatch(PLUGIN, chat.read_words(PLUGIN, _with_flags(text)), place)
    except (UserError, OSError) as error:
        return chat.failure(f"Handoff {verb.lower()} failed", error, place)
    return chat.render(_announced(command, result), wants_json, place)


def _announced(command: Command | None, result: Result) -> Result:
    if command and command.name == "create" and result.data:
        return result._replace(lead=f"Created Hermes handoff packet.\n{result.lead}".strip())
    return result


def _keywords(text: str) -> dict[str, object]:
    if text.startswith("{"):
        try:
            return dict(json.loads(text))
        except (ValueError, RecursionError) as error:
            raise UserError(f"That is not valid JSON ({error}). Fix it, or use key=value.") from error
    given: dict[str, object] = {}
    key = ""
    for word in chat.split(text):
        if re.match(r"[A-Za-z][\w-]*=", word):
            key, _, value = word.partition("=")
            given[key] = value
        elif re.fullmatch(r"--[a-z-]+", word):
            given[word[2:]] = True
        else:  # `goal=Fix Bob's build` needs no quotes
            given[key] = f"{given[key]} {word}"
    return given


def _with_flags(text: str) -> str:
    """`resume PATH markdown` and `resume PATH markdown=yes` mean `--markdown`."""
    if not text.lower().startswith("resume"):
        return text
    text = re.sub(r"(?i)\smarkdown=(?:0|false|no|n|off)$", "", text)
    return re.sub(r"(?i)\smarkdown(?:=(?:1|true|yes|y|on))?$", " --markdown", text)
