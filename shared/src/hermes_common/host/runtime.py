"""What the Hermes process that loaded us knows."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any


def inside() -> bool:
    """False in a standalone CLI, even one installed in Hermes' own environment."""
    return "hermes_cli.plugins" in sys.modules


def home() -> Path:
    from hermes_constants import get_hermes_home

    folder: Path = get_hermes_home()
    return folder


def config() -> Mapping[str, Any]:
    from hermes_cli import config as loader

    loaded: Mapping[str, Any] = getattr(loader, "load_config_readonly", loader.load_config)() or {}
    return loaded


def interactive_cli(ctx: Any) -> Any:
    """Hermes' prompt loop. None under `-q`, `-Q` and `-z`, in the TUI and in the gateway."""
    return getattr(getattr(ctx, "_manager", None), "_cli_ref", None)


def working_folder(ctx: Any) -> Path:
    """From 0.23, hooks run in the gateway's process, whose own folder means nothing."""
    told = ctx.session_cwd() if hasattr(ctx, "session_cwd") else None
    folder = Path(told or os.environ.get("TERMINAL_CWD") or ".").expanduser()
    try:
        return (folder if folder.is_dir() else Path.cwd()).resolve()
    except OSError:  # the folder that Hermes started in was deleted
        return Path.home()


def has_remote_terminal(config: Mapping[str, Any]) -> bool:
    """If so, the paths in tool calls are not on this machine."""
    terminal = config.get("terminal")
    configured = terminal.get("backend") if isinstance(terminal, Mapping) else None
    return str(os.environ.get("TERMINAL_ENV") or configured or "local").lower() != "local"


def booted_at() -> float | None:
    try:
        import psutil
    except ImportError:  # Hermes ships it; a standalone CLI does without
        return None
    return float(psutil.boot_time())
