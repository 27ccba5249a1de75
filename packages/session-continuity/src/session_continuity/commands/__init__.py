"""The command table."""

from hermes_common.app.standard import standard_commands
from hermes_common.commands.command import Plugin, command
from hermes_common.commands.options import NoOptions

from ..info import INFO
from ..settings import Settings
from .activity_map import HistoryOptions, history
from .preferences import ZoneOptions, status_details, switch_off, switch_on, timezone
from .presence import check, record, reset

PLUGIN: Plugin[Settings] = Plugin(
    info=INFO,
    commands=(
        command("check", check, NoOptions, examples=("check", "--check --json"), aliases=("--check",)),
        command("history", history, HistoryOptions, examples=("history --days 30",)),
        command("record", record, NoOptions, examples=("--record",), aliases=("--record",)),
        command("reset", reset, NoOptions, examples=("--reset",), aliases=("--reset",)),
        command(
            "timezone",
            timezone,
            ZoneOptions,
            examples=("timezone Europe/Lisbon", "timezone", "timezone clear"),
        ),
        command("on", switch_on, NoOptions, examples=("on",)),
        command("off", switch_off, NoOptions, examples=("off",)),
        *standard_commands(),
    ),
    hooks=("pre_llm_call", "post_llm_call", "on_session_end", "on_session_finalize", "pre_gateway_dispatch"),
    default_command="check",
    status_details=status_details,
)
