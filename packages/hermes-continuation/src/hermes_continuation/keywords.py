"""0.3's keyword interface, which the tools and the `key=value` slash forms share."""

import re
from argparse import ArgumentTypeError, Namespace
from collections.abc import Mapping

from hermes_common.commands.table import Command, Option
from hermes_common.config import boolean
from hermes_common.errors import UserError

from .commands import PLUGIN

_RENAMED = {
    "repo_path": "repo",
    "next_task": "next",
    "active_task": "in_progress",
    "known_issues": "blocker",
    "blockers": "blocker",
    "handoff_json": "packet",
    "session_id": "session",
}
# 0.3 trusted these to say whose conversation to read. Hermes tells us that now.
_IGNORED = ("source_platform", "source_chat_id")
_NO_TOOL_OPTIONS = ("all", "from")


def arguments(command: Command, given: Mapping[str, object], *, typed: bool) -> Namespace:
    """`typed` text is split on commas and may have no unknown key. A model's stray keys are ignored."""
    from hermes_common.commands.dispatch import parse

    args = parse(command, [], PLUGIN.cli)
    options = {option.key: option for option in command.options if option.key not in _NO_TOOL_OPTIONS}
    for name, value in given.items():
        key = _RENAMED.get(name := name.replace("-", "_"), name)
        if key not in options and typed and key not in _IGNORED and not _another_command_has(key):
            raise UserError(f"{name!r} is not an option of {command.name}. Use: {', '.join(options)}.")
        if key not in options or value is None or (value == "" and not typed):
            continue
        value = _read(options[key], name, value, split=typed)
        setattr(args, key, [*getattr(args, key), *value] if isinstance(value, list) else value)
        if key == "auto_task_state":
            args.no_auto_task_state = not value
    return args


def rewrite_handoff(text: str) -> str | None:
    """A Hermes command owns `/handoff`, but on a messaging platform it has no use for our verbs."""
    match = re.fullmatch(r"(?is)/handoff(?:@\w+)?\s+((\S+).*)", text.strip())
    ours = match and (PLUGIN.command(match[2].lower()) or re.match(r"\{|[\w-]+=|help$|--help$|-h$", match[2]))
    return f"/{PLUGIN.slash} {match[1]}" if match and ours else None


def _another_command_has(key: str) -> bool:
    """0.3 let one set of keys be passed to every verb."""
    return key not in _NO_TOOL_OPTIONS and any(o.key == key for c in PLUGIN.commands for o in c.options)


def _read(option: Option, name: str, value: object, *, split: bool) -> object:
    from hermes_common.commands.dispatch import whole_number

    try:
        if option.kind == "switch":
            return boolean(value)
        if option.kind == "number":
            return whole_number(str(int(value) if isinstance(value, float) else value))
    except (ValueError, OverflowError, ArgumentTypeError) as error:
        expected = "true or false" if option.kind == "switch" else "a whole number, 0 or more"
        raise UserError(f"{name} is {value!r:.40}; it must be {expected}.") from error
    if option.kind == "list":
        items = value if isinstance(value, list) else str(value).split(",") if split else [value]
        return [str(item).strip() for item in items]
    if isinstance(value, list | dict):
        raise UserError(f"{name} must be text.")
    return str(value)
