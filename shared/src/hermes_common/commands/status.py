"""`status`: what is really wired up."""

import json
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .. import clock, config, health
from ..errors import UserError, describe
from ..host import runtime
from ..install.bundle import installed_version
from ..profile import Profile
from ..text import table
from .table import Call, Result

_LOW_DISK_BYTES = 1024 * 1024


def status(call: Call[Any]) -> Result:
    profile, plugin = call.profile, call.profile.plugin
    folder = profile.home / "plugins" / plugin.name
    version = plugin.version if runtime.inside() else installed_version(folder)
    loads = _loaded_folder(plugin.folder) if runtime.inside() else folder if version else None
    ran_at, error = health.last_hook(profile.data), health.last_error(profile.data)
    details: dict[str, Any] = {}

    def plugin_details(_: Profile[Any]) -> None:
        if plugin.status_details:
            details.update(plugin.load(plugin.status_details)(call))

    faults = [_fault(check, profile) for check in (_check_history, _check_data, plugin_details)]
    problems = [*(p.message for p in profile.problems), *dict.fromkeys(filter(None, faults))]
    settings = config.values(profile.settings)
    if not call.caller.is_owner:  # a list may name other people's projects
        settings = {key: value for key, value in settings.items() if not isinstance(value, tuple)}
    state = profile.home / "state.db"
    data: dict[str, Any] = {
        "name": plugin.name,
        "version": plugin.version,
        "home": str(profile.home),
        "plugin_path": str(loads) if loads else None,
        "installed_version": version,
        "enabled": profile.enabled,
        "data_path": str(profile.data),
        "history": str(state) if state.exists() else "none yet: state.db is missing",
        "settings": settings,
        "last_hook_at": ran_at,
        "last_error": {"at": error[0], "message": error[1]} if error else None,
        "problems": problems,
        **details,
    }
    absent = (
        f"no bundle; run `{plugin.cli} install`, or `hermes {plugin.subcommand} status` for an entry point"
    )
    rows = [
        ("Version", f"{plugin.name} {plugin.version}"),
        ("Home", str(profile.home)),
        ("Hermes loads", f"{loads} ({version})" if loads else absent),
        ("Enabled", "yes" if profile.enabled else f"no; run `hermes plugins enable {plugin.name}`"),
        ("Data", str(profile.data)),
        ("History", data["history"]),
        ("Last hook", f"about {clock.stamp(ran_at, profile.zone)}" if ran_at else "never"),
        ("Last error", f"{clock.stamp(error[0], profile.zone)}: {error[1]}" if error else "none"),
        *((key.replace("_", " ").capitalize(), str(value)) for key, value in details.items()),
        *(("Problem", problem) for problem in problems),
    ]
    in_force = [(f"  {key}", json.dumps(value, ensure_ascii=False)) for key, value in settings.items()]
    return Result(data, table(rows) + "\nSettings" + "".join(f"\n{key}: {value}" for key, value in in_force))


def _loaded_folder(package: Path) -> Path:
    """The bundle around the package, or the package itself when it came through the entry point."""
    return package.parent.parent if installed_version(package.parent.parent) else package


def _fault(check: Callable[[Profile[Any]], None], profile: Profile[Any]) -> str:
    try:
        check(profile)
    except (UserError, OSError) as error:
        return describe(error)
    return ""


def _check_history(profile: Profile[Any]) -> None:
    with profile.history() as history:
        next(history.recent(), None)


def _check_data(profile: Profile[Any]) -> None:
    with profile.store.read() as db:
        if db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise UserError(f"{profile.store.path} is damaged. Move it aside to start afresh.")
    folder = next(path for path in (profile.data, *profile.data.parents) if path.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise UserError(f"{folder} is read-only or not a folder, so nothing is saved. Check its permissions.")
    if shutil.disk_usage(folder).free < _LOW_DISK_BYTES:
        raise UserError(f"The disk that holds {folder} is full, so nothing is saved. Free some space.")
