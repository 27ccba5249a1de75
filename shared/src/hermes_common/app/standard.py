"""The commands that every plugin has."""

from ..commands.command import Command, command
from ..commands.options import NoOptions
from ..profile.settings import S
from .installer import InstallOptions, install, uninstall
from .status import status


def standard_commands() -> tuple[Command[S], ...]:
    return (
        command("status", status, NoOptions, examples=("status",), needs_settings=False),
        command(
            "install",
            install,
            InstallOptions,
            examples=("install", "install --hermes ~/.local/bin/hermes"),
            terminal_only=True,
            needs_settings=False,
        ),
        command(
            "uninstall",
            uninstall,
            InstallOptions,
            examples=("uninstall",),
            terminal_only=True,
            needs_settings=False,
        ),
    )
