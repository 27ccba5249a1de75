"""The watch log, summed up."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from ..settings import AutoWatch

ENOUGH = 50  # entries before thresholds are worth tuning
_FOLLOW_SECONDS = 3600


class Entry(NamedTuple):
    at: float
    level: str
    trigger: str
    tool_calls: float
    elapsed: float
    changed_files: float
    cooldown: bool
    notified: bool
    kind: str
    session: str


def read_entries(lines: Iterable[str]) -> tuple[list[Entry], int]:
    """The entries, and how many lines were damaged."""
    entries, damaged = [], 0
    for text in lines:
        try:
            entries.append(_entry(json.loads(text)))
        except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
            damaged += 1
    return entries, damaged


def figures(
    entries: Sequence[Entry], handoffs: Sequence[tuple[float, str]], limits: AutoWatch
) -> dict[str, Any]:
    """`handoffs` are the time and session tag of each packet."""
    notices = [entry for entry in entries if entry.notified]
    followed = sum(
        any(0 <= at - notice.at <= _FOLLOW_SECONDS and notice.session in ("", tag) for at, tag in handoffs)
        for notice in notices
    )
    watched = [entry for entry in entries if entry.kind == "watch"]
    current = {
        "tool_calls_threshold": limits.tool_calls_threshold,
        "elapsed_minutes_threshold": limits.elapsed_minutes_threshold,
    }
    samples = ([e.tool_calls for e in watched], [e.elapsed for e in watched])
    return {
        "entries": len(entries),
        "levels": dict(Counter(entry.level for entry in entries).most_common()),
        "triggers": dict(Counter(entry.trigger for entry in entries).most_common()),
        "cooldown_share": sum(entry.cooldown for entry in entries) / len(entries) if entries else 0,
        "averages": {
            name: round(sum(getattr(entry, name) for entry in entries) / max(len(entries), 1), 1)
            for name in ("tool_calls", "elapsed", "changed_files")
        },
        "notices": len(notices),
        "followed_by_handoff": followed,
        "false_alarm_share": 1 - followed / len(notices) if notices else None,
        "watch_entries": len(watched),
        "thresholds": [
            _threshold(key, value, sorted(sample))
            for (key, value), sample in zip(current.items(), samples, strict=True)
            if len(watched) >= ENOUGH
        ],
    }


def _threshold(key: str, current: int, ordered: Sequence[float]) -> dict[str, Any]:
    """At the 70th percentile, only the longest 30% of what was seen would still notify."""
    marks = {f"p{p}": round(ordered[math.ceil(len(ordered) * p / 100) - 1]) for p in (50, 70, 90)}
    command = (
        f"hermes config set plugins.entries.hermes-continuation.settings.auto_watch.{key} {marks['p70']}"
    )
    raise_it = marks["p70"] > current
    return {
        "key": key,
        "current": current,
        **marks,
        "suggested": marks["p70"] if raise_it else None,
        "command": command if raise_it else None,
    }


def _entry(row: Mapping[str, Any]) -> Entry:
    moment = datetime.fromisoformat(row["ts"].strip())
    calls, elapsed, files = (float(row.get(key) or 0) for key in ("tool_calls", "elapsed", "changed_files"))
    if not math.isfinite(calls + elapsed + files):
        raise ValueError(row)
    level, cooldown = row["level"].strip().lower(), str(row.get("cooldown_active")).lower() == "true"
    return Entry(
        at=(moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp(),
        level=level[:20],
        trigger=str(row.get("trigger") or "gateway").strip().lower()[:20],
        tool_calls=calls,
        elapsed=elapsed,
        changed_files=files,
        cooldown=cooldown,
        notified=str(row.get("notified", level != "observe" and not cooldown)).lower()
        == "true",  # 0.3 didn't say
        kind=str(row.get("kind") or "watch"),
        session=str(row.get("session") or ""),
    )
