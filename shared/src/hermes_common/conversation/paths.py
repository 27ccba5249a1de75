"""Paths as a session wrote them. Its `~` is ours only if the session is."""

import os
from pathlib import Path, PurePath

from ..base.files import join_path


def is_foreign(cwd: str) -> bool:
    """For another agent's file: only a folder in this user's home shows that it was written here."""
    return not PurePath(cwd).is_relative_to(Path.home())


def logged_path(path: str, cwd: str, *, foreign: bool) -> str:
    """Absolute where `cwd` is, but a foreign session's `~/…` stays as written."""
    if not foreign:
        return join_path(path, cwd)
    return os.path.normpath(path if is_from_home(path) else os.path.join(cwd, path))  # noqa: PTH118


def is_from_home(path: str) -> bool:
    return path == "~" or path.startswith(("~/", "~\\"))
