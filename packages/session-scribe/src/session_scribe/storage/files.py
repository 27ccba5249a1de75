"""The reports, and the log of changed titles."""

import json
import re
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from hermes_common.base.files import append_line, private_folder, write_atomically
from hermes_common.base.redact import scrub

from ..titles.ownership import NewTitleChange

_NAME_CHARS = 100


def save_report(data: Path, session_id: str, markdown: str, *, has_summary: bool) -> Path:
    """A report with the model's summary has its own name, so that a later one without doesn't replace it."""
    name = re.sub(r"[^\w-]", "_", session_id)[:_NAME_CHARS]
    if has_summary:
        name += "-summary"
    path = private_folder(data / "reports") / f"{name}.md"
    write_atomically(path, markdown)
    return path


def log_change(home: Path, change: NewTitleChange) -> None:
    now = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
    line = f"{now} {change.session_id} {_logged(change.old)} → {_logged(change.new)} ({change.origin})"
    with suppress(OSError):  # the ledger already holds the change
        append_line(home / "scribe" / "scribe.log", line)


def _logged(title: str | None) -> str:
    return json.dumps(scrub(title) if title else title, ensure_ascii=False)
