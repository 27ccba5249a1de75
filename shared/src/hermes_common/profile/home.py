"""Finding the Hermes home, and reading its config, from outside Hermes."""

import os
import sys
from pathlib import Path

from ..base.errors import UserError
from ..base.files import read_limited
from ..base.records import JsonObject

CONFIG_MEGABYTES = 1


def find_home() -> Path:
    """The folder of the active profile, chosen as the `hermes` command would choose it."""
    root = _configured_root()
    name = chosen_profile(root)
    if not name:
        return root
    profile = root / "profiles" / name
    if not profile.is_dir():
        raise UserError(f"The active profile {name!r} has no folder. Run `hermes profile use default`.")
    return profile


def chosen_profile(root: Path) -> str:
    """The profile that `hermes profile use` chose under `root`, or "" for the root itself."""
    choice = root / "active_profile"
    if root.parent.name == "profiles" or not choice.is_file():
        return ""
    name = choice.read_text(encoding="utf-8-sig", errors="replace").strip().lower()
    return "" if name == "default" else name


def read_config(home: Path) -> JsonObject:
    path = home / "config.yaml"
    if not path.exists():
        return {}
    import yaml  # here, since Hermes may not ship it

    data = read_limited(path, CONFIG_MEGABYTES, "config")
    try:
        config = yaml.load(data, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except (yaml.YAMLError, ValueError) as error:
        # PyYAML's own message quotes the line, which may hold a key.
        mark = getattr(error, "problem_mark", None)
        place = f" at line {mark.line + 1}" if mark else ""
        cause = getattr(error, "problem", None) or getattr(error, "reason", "bad value")
        raise UserError(f"{path} is not valid UTF-8 YAML{place} ({cause}). Fix it and try again.") from error
    if config is not None and not isinstance(config, dict):
        raise UserError(f"{path} must hold `key: value` lines. Fix it and try again.")
    return config or {}


def _configured_root() -> Path:
    if configured := os.environ.get("HERMES_HOME", "").strip():
        return Path(configured).expanduser().absolute()
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData" / "Local") / "hermes"
    return Path.home() / ".hermes"
