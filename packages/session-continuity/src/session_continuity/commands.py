"""The command table."""

from hermes_common.commands.table import STANDARD_COMMANDS, Command, Option, Plugin

from . import __version__
from .schema import MIGRATIONS, NAME
from .settings import Settings

COMMANDS = (
    Command(
        "check",
        "Show how long you have been away, and the last note. Looking is not activity.",
        ".actions:check",
        examples=("check", "--check --json"),
        aliases=("--check",),
    ),
    Command(
        "history",
        "Draw your activity by day and hour, with streaks.",
        ".actions:history",
        (Option("--days", "How many days to draw, up to 366.", "number", 14, "N"),),
        ("history --days 30",),
    ),
    Command(
        "record",
        "Record a message from you now.",
        ".actions:record",
        examples=("--record",),
        aliases=("--record",),
    ),
    Command(
        "reset",
        "Forget when you last spoke, so that the next check is fresh.",
        ".actions:reset",
        examples=("--reset",),
        aliases=("--reset",),
    ),
    *STANDARD_COMMANDS,
)

PLUGIN = Plugin(
    name=NAME,
    version=__version__,
    summary="Tells the agent how long you were gone, and what changed meanwhile.",
    package=__name__.rpartition(".")[0],
    cli="session-continuity",
    subcommand="continuity",
    slash="continuity",
    settings=Settings,
    section=("session_continuity",),
    migrations=MIGRATIONS,
    commands=COMMANDS,
    hooks=("pre_llm_call", "on_session_end", "on_session_finalize", "pre_gateway_dispatch"),
    default_command="check",
)
