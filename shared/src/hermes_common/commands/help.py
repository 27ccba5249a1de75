"""Help text, from the commands' declarations."""

from ..base.text import table
from ..profile.settings import S
from .command import Command, Place, Plugin
from .options import JSON, Option

_EXAMPLES = 4


def spelling(option: Option) -> str:
    if option.positional:
        return option.value
    return option.name if option.kind == "switch" else f"{option.name} {option.value}"


def explanation(option: Option) -> str:
    if option.kind == "list":
        return f"{option.help} Repeatable."
    if option.default and option.kind != "switch":
        return f"{option.help} Default: {option.default}."
    return option.help


def overview(plugin: Plugin[S], place: Place) -> str:
    info = plugin.info
    commands = plugin.commands_for(place.caller)
    general = [("--help", "Explain a command."), (JSON.name, JSON.help), ("--version", "Print the version.")]
    return _page(
        f"{info.name} {info.version}: {info.summary}\n\nUsage: {place.prefix} COMMAND [options]",
        Commands=table([(command.name, command.help) for command in commands]),
        Options=table(general),
        Examples="\n".join(f"{place.prefix} {command.examples[0]}" for command in commands[:_EXAMPLES]),
    )


def details(command: Command[S], place: Place) -> str:
    options = [
        option for option in (*command.options, JSON) if place.caller.is_owner or not option.terminal_only
    ]
    arguments = "".join(f"[{option.value}] " for option in command.options if option.positional)
    return _page(
        f"{command.help}\n\nUsage: {place.prefix} {command.name} {arguments}[options]",
        Options=table([(spelling(option), explanation(option)) for option in options]),
        Examples="\n".join(f"{place.prefix} {example}" for example in command.examples),
    )


def _page(opening: str, **sections: str) -> str:
    blocks = [f"{name}:\n{text}".replace("\n", "\n  ") for name, text in sections.items()]
    return "\n\n".join([opening, *blocks])
