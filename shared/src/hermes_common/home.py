"""The Hermes home. It is resolved on each call, because one process can serve several profiles."""

import os
import sys
from pathlib import Path

from .errors import UserError
from .host import runtime


def hermes_home() -> Path:
    """The folder of the active profile, chosen as the `hermes` command would choose it."""
    if runtime.inside():
        return runtime.home()
    root = _configured_root()
    name = active_profile(root)
    if not name:
        return root
    profile = root / "profiles" / name
    if not profile.is_dir():
        raise UserError(f"The active profile {name!r} has no folder. Run `hermes profile use default`.")
    return profile


def active_profile(root: Path) -> str:
    """The profile that `hermes profile use` chose under `root`, or "" for the root itself."""
    choice = root / "active_profile"
    if root.parent.name == "profiles" or not choice.is_file():
        return ""
    name = choice.read_text(encoding="utf-8-sig", errors="replace").strip().lower()
    return "" if name == "default" else name


def _configured_root() -> Path:
    if configured := os.environ.get("HERMES_HOME", "").strip():
        return Path(configured).expanduser().absolute()
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData" / "Local") / "hermes"
    return Path.home() / ".hermes"
