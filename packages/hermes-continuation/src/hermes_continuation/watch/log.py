"""`logs/handoff_watch.jsonl`: counts only, with no content, name or path."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from zlib import crc32

from hermes_common.files import append_line, rotated
from hermes_common.text import clip

from .advisory import Metrics


def log_path(home: Path) -> Path:
    return Path(os.environ.get("HERMES_WATCH_LOG_DIR") or home / "logs") / "handoff_watch.jsonl"


def session_tag(session_id: str) -> str:
    """Enough to match a notice with a later handoff."""
    return f"{crc32(session_id.encode('utf-8', 'replace')):08x}"


def record(
    home: Path,
    kind: str,
    level: str,
    metrics: Metrics,
    changed: int,
    trigger: str,
    session_id: str,
    outcome: str,
) -> None:
    entry = {
        "ts": datetime.now(UTC).isoformat(timespec="seconds"),
        "level": level,
        "tool_calls": metrics.tool_calls,
        "elapsed": metrics.minutes,
        "changed_files": changed,
        "trigger": clip(trigger, 200),
        "recommendation_level": level,
        **({"cooldown_active": True} if outcome == "cooldown" else {}),
        "kind": kind,
        "notified": outcome == "notify",
        "session": session_tag(session_id),
    }
    with suppress(OSError):
        append_line(log_path(home), json.dumps(entry))


def lines(home: Path) -> Iterator[str]:
    """Oldest first."""
    for path in (rotated(log_path(home)), log_path(home)):
        if path.is_file():
            with path.open(encoding="utf-8-sig", errors="replace") as stream:
                yield from filter(str.strip, stream)
