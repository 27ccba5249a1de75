"""0.3's keyword arguments, which the tools and the `{json}` and `key=value` chat forms share."""

from collections.abc import Iterable

from hermes_common.base.errors import UserError
from hermes_common.base.records import JsonObject
from hermes_common.commands.command import Command, Plugin
from hermes_common.commands.options import Option

from ..settings import Settings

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
_FLAGS_ONLY = ("all", "from_")


def read_tool_arguments(command: Command[Settings], given: JsonObject) -> JsonObject:
    """A model's stray keys and empty values are ignored."""
    return _values(command, {name: value for name, value in given.items() if value != ""}, split_lists=False)


def read_chat_keywords(plugin: Plugin[Settings], command: Command[Settings], given: JsonObject) -> JsonObject:
    """Lists are split on commas. A key must be some command's: 0.3 let one set be passed to every verb."""
    known = {key for other in plugin.commands for key in _by_key(other.options)}
    for name in map(_spelling, given):
        if _RENAMED.get(name, name) not in known and name not in _IGNORED:
            allowed = ", ".join(_by_key(command.options))
            raise UserError(f"{name!r} is not an option of {command.name}. Use: {allowed}.")
    return _values(command, given, split_lists=True)


def _values(command: Command[Settings], given: JsonObject, *, split_lists: bool) -> JsonObject:
    options = _by_key(command.options)
    values: dict[str, object] = {}
    for typed_name, value in given.items():
        name = _spelling(typed_name)
        option = options.get(_RENAMED.get(name, name))
        if option is None or value is None:
            continue
        if split_lists and option.kind == "list":
            value = str(value).split(",")
        value = option.read(name, value)
        earlier = values.get(option.key)
        if isinstance(earlier, tuple) and isinstance(value, tuple):  # two names for one list
            value = earlier + value
        values[option.key] = value
        if option.key == "auto_task_state":
            values["no_auto_task_state"] = not value
    return values


def _by_key(options: Iterable[Option]) -> dict[str, Option]:
    return {option.key: option for option in options if option.key not in _FLAGS_ONLY}


def _spelling(name: str) -> str:
    return name.replace("-", "_")
