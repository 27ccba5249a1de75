"""How a plugin declares itself and its commands, and what a command gets and returns."""

from argparse import Namespace
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple

from ..caller import Caller
from ..config import S
from ..llm import Completer
from ..store import Migrations

if TYPE_CHECKING:
    from ..profile import Profile

COMMON = __name__.rsplit(".", 2)[0]  # our own import name, which differs inside a bundle


class Option(NamedTuple):
    """A `--flag`, or a positional argument. `words` is free text that takes the rest of the line."""

    name: str
    help: str
    kind: Literal["text", "switch", "number", "list", "words"] = "text"
    default: Any = None
    value: str = "TEXT"
    terminal_only: bool = False  # refused on a messaging platform

    @property
    def key(self) -> str:
        return self.name.lstrip("-").replace("-", "_")

    @property
    def positional(self) -> bool:
        return not self.name.startswith("-")


class Command(NamedTuple):
    name: str
    help: str
    handler: str  # "module:function", imported only when the command runs
    options: tuple[Option, ...] = ()
    examples: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    terminal_only: bool = False
    needs_settings: bool = True  # false if it must run even when the config is wrong


class Plugin(NamedTuple, Generic[S]):
    name: str
    version: str
    summary: str
    package: str  # its import name, which differs inside a bundle
    cli: str
    subcommand: str
    slash: str
    settings: type[S]
    section: tuple[str, ...]  # where its settings are in the config
    migrations: Migrations
    commands: tuple[Command, ...]
    hooks: tuple[str, ...]
    tools: tuple[str, ...] = ()
    default_command: str = "help"
    status_details: str = ""  # a handler that returns more rows for `status`
    before_uninstall: str = ""  # a handler that removes what else the plugin set up, and says what
    chat_reply: str = ""  # a handler that replaces the usual reading of `/NAME ...`

    @property
    def folder(self) -> Path:
        return Path(next(iter(import_module(self.package).__path__)))

    def command(self, name: str) -> Command | None:
        return next((c for c in self.commands if name in (c.name, *c.aliases)), None)

    def load(self, handler: str) -> Any:
        """A module name with a leading dot is within the plugin's package."""
        module, _, function = handler.partition(":")
        return getattr(import_module(module, self.package), function)


class Place(NamedTuple):
    """Where a command runs, and for whom."""

    prefix: str  # how the user reaches our commands from there
    caller: Caller
    cwd: Path
    model: Completer | None = None
    in_chat: bool = False
    progress: Callable[[str], None] = lambda _: None


class Call(Generic[S]):
    def __init__(self, args: Namespace, profile: "Profile[S]", place: Place) -> None:
        self.args = args
        self.profile = profile
        self.place = place
        self.caller = place.caller


class Result(NamedTuple):
    data: Mapping[str, Any] = MappingProxyType({})  # for `--json`
    text: str = ""
    lead: str = ""  # our own words, put before `text`, which a chat shows as a literal block
    warnings: Sequence[str] = ()
    exit_code: int = 0
    final_newline: bool = True


class NeedsModel(Exception):
    """Raised by a standalone command so that `hermes NAME`, which holds the keys, runs it instead."""


JSON = Option("--json", "Print JSON.", "switch")
_HERMES = Option("--hermes", "The `hermes` program, if it isn't on PATH.", value="PATH")
STANDARD_COMMANDS = (
    Command(
        "status",
        "Show what is really wired up, the settings in force and the last error.",
        f"{COMMON}.commands.status:status",
        examples=("status",),
        needs_settings=False,
    ),
    Command(
        "install",
        "Install or upgrade the plugin and its skill in the active Hermes profile.",
        f"{COMMON}.install.installer:install",
        (_HERMES,),
        ("install", "install --hermes ~/.local/bin/hermes"),
        terminal_only=True,
        needs_settings=False,
    ),
    Command(
        "uninstall",
        "Remove the plugin and its skill. Your data stays.",
        f"{COMMON}.install.installer:uninstall",
        (_HERMES,),
        ("uninstall",),
        terminal_only=True,
        needs_settings=False,
    ),
)
