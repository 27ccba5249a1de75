"""From a list of words to a command's result."""

import argparse
import json
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NoReturn

from ..errors import UserError
from ..profile import Profile
from ..text import UNSAFE
from . import help
from .table import JSON, Call, Command, Option, Place, Plugin, Result

_HELP = ("help", "--help", "-h")
_FORMATTER = partial(argparse.HelpFormatter, width=100)  # asking the terminal costs a slow import


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        loose = message.startswith("unrecognized arguments: ") and not message.partition(": ")[2].startswith(
            "-"
        )
        message += ". Put a value with spaces in quotes, after its flag" * loose
        raise UserError(f"{message}. See `{self.prog} --help`.")


def dispatch(plugin: Plugin[Any], words: Sequence[str], place: Place) -> tuple[Result, bool]:
    """The result, and whether it is wanted as JSON."""
    first = 1 if list(words[:1]) == [JSON.name] else 0
    name, rest = (
        "".join(words[first : first + 1]) or plugin.default_command,
        [*words[:first], *words[first + 1 :]],
    )
    owner = place.caller.is_owner
    if name in ("--version", "version"):
        about = {"name": plugin.name, "version": plugin.version}
        return Result(about, f"{plugin.name} {plugin.version}"), JSON.name in rest
    if name in _HELP and not (rest and plugin.command(rest[0])):
        return Result(text=help.overview(plugin, place.prefix, owner=owner)), False
    command = plugin.command(rest[0] if name in _HELP else name.lower())
    if command is None:
        names = ", ".join(c.name for c in plugin.commands if owner or not c.terminal_only)
        raise UserError(f"{name!r} is not a command. Use one of: {names}.")
    flags = rest[: rest.index("--")] if "--" in rest else rest
    if name in _HELP or "--help" in flags or "-h" in flags:
        return Result(text=help.details(command, place.prefix, owner=owner)), False
    args = parse(command, rest, place.prefix)
    return run(plugin, command, args, place), args.json


def parse(command: Command, words: Sequence[str], prefix: str) -> argparse.Namespace:
    parser = _Parser(prog=f"{prefix} {command.name}", add_help=False, formatter_class=_FORMATTER)
    for option in (*command.options, JSON):
        parser.add_argument(option.name, **_behaviour(option))
    args = parser.parse_args(words)
    for option in command.options:
        if option.kind == "words":
            setattr(args, option.key, " ".join(getattr(args, option.key)))
    return args


def run(plugin: Plugin[Any], command: Command, args: argparse.Namespace, place: Place) -> Result:
    if not place.caller.is_owner:
        used = [o.name for o in command.options if o.terminal_only and getattr(args, o.key)]
        if command.terminal_only or used:
            what = command.name if command.terminal_only else used[0]
            raise UserError(
                f"{what} isn't available in a chat. Run `hermes {plugin.subcommand}` in a terminal."
            )
    profile = Profile.active(plugin)
    problems = profile.problems if command.needs_settings else ()
    # Someone in a chat may have no way to edit the config, so there the defaults stand in.
    if not place.in_chat and (wrong := [p.message for p in problems if p.bad_value]):
        raise UserError(" ".join(wrong))
    result: Result = plugin.load(command.handler)(Call(args, profile, place))
    return result._replace(warnings=[*(p.message for p in problems), *result.warnings])


def as_json(data: Mapping[str, Any], *, ascii_only: bool = False, indent: int | None = 2) -> str:
    text = json.dumps(dict(data), ensure_ascii=ascii_only, indent=indent)
    return UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def whole_number(text: str) -> int:
    if not text.strip().isdecimal() or len(text) > 9:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 to 999999999")
    return int(text)


def _behaviour(option: Option) -> dict[str, Any]:
    if option.kind == "switch":
        return {"action": "store_true"}
    if option.kind == "list":
        return {"action": "append", "default": []}
    if option.kind == "words":
        return {"nargs": "*"}
    behaviour = {"default": option.default, "type": whole_number if option.kind == "number" else str}
    return behaviour | ({"nargs": "?"} if option.positional else {})
