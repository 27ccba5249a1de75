"""Help text, from the command table."""

from typing import Any

from ..text import table
from .table import JSON, Command, Option, Plugin


def spelling(option: Option) -> str:
    if option.positional:
        return option.value
    return option.name if option.kind == "switch" else f"{option.name} {option.value}"


def explanation(option: Option) -> str:
    default = f" Default: {option.default}." if option.default and option.kind != "switch" else ""
    return option.help + default + (" Repeatable." if option.kind == "list" else "")


def usage(command: Command) -> str:
    return " ".join([command.name, *(f"[{o.value}]" for o in command.options if o.positional), "[options]"])


def overview(plugin: Plugin[Any], prefix: str, *, owner: bool) -> str:
    commands = [c for c in plugin.commands if owner or not c.terminal_only]
    return _page(
        f"{plugin.name} {plugin.version}: {plugin.summary}\n\nUsage: {prefix} COMMAND [options]",
        Commands=table([(c.name, c.help) for c in commands]),
        Options=table(
            [("--help", "Explain a command."), ("--json", JSON.help), ("--version", "Print the version.")]
        ),
        Examples="\n".join(f"{prefix} {c.examples[0]}" for c in commands[:4]),
    )


def details(command: Command, prefix: str, *, owner: bool) -> str:
    options = [o for o in (*command.options, JSON) if owner or not o.terminal_only]
    return _page(
        f"{command.help}\n\nUsage: {prefix} {usage(command)}",
        Options=table([(spelling(o), explanation(o)) for o in options]),
        Examples="\n".join(f"{prefix} {example}" for example in command.examples),
    )


def _page(opening: str, **sections: str) -> str:
    return opening + "".join(
        f"\n\n{name}:\n  " + text.replace("\n", "\n  ") for name, text in sections.items()
    )
