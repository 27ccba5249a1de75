"""`logs/handoff_watch.jsonl`: counts only, with no content, name or path."""

import json
import math
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from zlib import crc32

from hermes_common.base.files import append_line, rotated
from hermes_common.base.records import decoded, from_json

from ..advice.figures import LogEntry

_NAME_CHARS = 20


@dataclass(frozen=True)
class WatchLog:
    entries: tuple[LogEntry, ...]  # oldest first
    damaged_lines: int


@dataclass(frozen=True, kw_only=True)
class _Line:
    """As any version wrote it."""

    ts: str
    level: str
    tool_calls: object = None
    elapsed: object = None
    changed_files: object = None
    trigger: object = None
    cooldown_active: object = None
    kind: object = None
    notified: object = None
    session: object = None


def session_tag(session_id: str) -> str:
    """Enough to match a notice with a later handoff."""
    return f"{crc32(session_id.encode('utf-8', 'replace')):08x}"


def append_entry(home: Path, entry: LogEntry) -> None:
    """A log that can't be written costs no notice."""
    line = {
        "ts": datetime.fromtimestamp(entry.at, UTC).isoformat(timespec="seconds"),
        "level": entry.level,
        "tool_calls": entry.tool_calls,
        "elapsed": entry.elapsed,
        "changed_files": entry.changed_files,
        "trigger": entry.trigger,
        "recommendation_level": entry.level,
        "kind": entry.kind,
        "notified": entry.notified,
        "session": entry.session_tag,
    }
    if entry.cooldown:
        line["cooldown_active"] = True
    with suppress(OSError):
        append_line(_path(home), json.dumps(line))


def read_log(home: Path) -> WatchLog:
    entries = []
    damaged = 0
    for text in _lines(home):
        try:
            entries.append(_entry(from_json(_Line, decoded(text))))
        except (ValueError, OverflowError):
            damaged += 1
    return WatchLog(tuple(entries), damaged)


def _path(home: Path) -> Path:
    return Path(os.environ.get("HERMES_WATCH_LOG_DIR") or home / "logs") / "handoff_watch.jsonl"


def _lines(home: Path) -> Iterator[str]:
    for path in (rotated(_path(home)), _path(home)):
        if path.is_file():
            with path.open(encoding="utf-8-sig", errors="replace") as stream:
                yield from filter(str.strip, stream)


def _entry(line: _Line) -> LogEntry:
    moment = datetime.fromisoformat(line.ts.strip())
    level = _name(line.level)
    cooldown = _is_true(line.cooldown_active)
    presumably_notified = level != "observe" and not cooldown  # 0.3 didn't say
    return LogEntry(
        at=(moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp(),
        kind=str(line.kind or "watch"),
        level=level,
        trigger=_name(line.trigger or "gateway"),
        tool_calls=_number(line.tool_calls),
        elapsed=_number(line.elapsed),
        changed_files=_number(line.changed_files),
        cooldown=cooldown,
        notified=presumably_notified if line.notified is None else _is_true(line.notified),
        session_tag=str(line.session or ""),
    )


def _name(value: object) -> str:
    return str(value).strip().lower()[:_NAME_CHARS]


def _is_true(value: object) -> bool:
    return str(value).lower() == "true"


def _number(value: object) -> float:
    number = float(str(value or 0))
    if not math.isfinite(number):
        raise ValueError(value)
    return number
