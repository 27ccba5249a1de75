"""When a hook last ran, and the last error. Plain files, so they outlive a damaged database."""

import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..base.files import private_folder, write_atomically

_BEAT_SECONDS = 60


@dataclass(frozen=True)
class LastError:
    at: float
    message: str


def record_hook(folder: Path) -> None:
    with suppress(OSError):
        if abs(time.time() - (last_hook(folder) or 0)) > _BEAT_SECONDS:
            (private_folder(folder) / "last-hook").touch(mode=0o600)


def last_hook(folder: Path) -> float | None:
    try:
        return (folder / "last-hook").stat().st_mtime
    except OSError:
        return None


def record_error(folder: Path, message: str) -> None:
    with suppress(OSError):
        write_atomically(private_folder(folder) / "last-error", message)


def last_error(folder: Path) -> LastError | None:
    path = folder / "last-error"
    try:
        return LastError(path.stat().st_mtime, path.read_text(encoding="utf-8", errors="replace"))
    except OSError:
        return None
