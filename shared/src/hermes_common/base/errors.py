"""Failures that a person can act on."""

import sqlite3

from .text import clip, one_line


class UserError(Exception):
    """Shown as one line that names the cause and the next step."""


def describe(error: BaseException) -> str:
    """One line for any failure, with no secret in it."""
    from .redact import scrub

    if isinstance(error, UserError):
        message = str(error)
    elif isinstance(error, OSError) and error.strerror:
        place = f" ({error.filename})" if error.filename else ""
        message = f"{error.strerror}{place}. Check the path, its permissions and the free disk space."
    else:
        message = f"{type(error).__name__}: {error}"
    return clip(one_line(scrub(message)), 600)


def database_error(path: object, error: sqlite3.Error, *, repair: str) -> UserError:
    """Say what SQLite's complaint about `path` means. `repair` is the advice for a damaged file."""
    code = getattr(error, "sqlite_errorname", "")
    if code.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        return UserError(f"{path} is locked by another program. Try again in a moment.")
    if code.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
        return UserError(f"{path}: the disk is full or failing ({error}). Free some space and try again.")
    if code.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")):
        return UserError(f"{path} can't be opened or is read-only ({error}). Check its permissions.")
    return UserError(f"{path} is damaged or in an unknown format ({error}). {repair}")
