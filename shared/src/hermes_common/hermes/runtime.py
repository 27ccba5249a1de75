"""Where we run: the active profile, the working folder and the machine.

Each is resolved when asked for, because one process can serve several profiles.
"""

import os
from dataclasses import replace
from pathlib import Path

from ..base.errors import UserError
from ..base.records import JsonObject
from ..profile import home
from ..profile.config import Problem
from ..profile.profile import COMMAND_PATIENCE, PluginInfo, Profile
from ..profile.settings import S
from . import probes
from .context import PluginContext


def hermes_home() -> Path:
    if not probes.inside_hermes():
        return home.find_home()
    from hermes_constants import get_hermes_home

    folder: Path = get_hermes_home()
    return folder


def hermes_config(folder: Path) -> JsonObject:
    """Inside Hermes its own loader reads it, since PyYAML may be absent."""
    return probes.loaded_config() if probes.inside_hermes() else home.read_config(folder)


def active_profile(plugin: PluginInfo[S], patience: float = COMMAND_PATIENCE) -> Profile[S]:
    """A config that can't be read becomes one of the profile's problems."""
    folder = hermes_home()
    try:
        return Profile.at(plugin, folder, hermes_config(folder), patience)
    except UserError as error:
        return replace(Profile.at(plugin, folder, {}, patience), problems=(Problem(str(error)),))


def working_folder(ctx: PluginContext) -> Path:
    return real_folder(named_folder(ctx))


def named_folder(ctx: PluginContext) -> str:
    """The working folder as Hermes names it, with no look at the disk."""
    return probes.session_folder(ctx) or os.environ.get("TERMINAL_CWD") or "."


def real_folder(name: str) -> Path:
    folder = Path(name).expanduser()
    try:
        return (folder if folder.is_dir() else Path.cwd()).resolve()
    except OSError:  # the folder that Hermes started in was deleted
        return Path.home()


def booted_at() -> float | None:
    try:
        import psutil
    except ImportError:  # Hermes ships it; a standalone CLI does without
        return None
    return float(psutil.boot_time())
