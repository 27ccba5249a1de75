"""The watch log, summed up."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..settings import AutoWatch

ENOUGH = 50  # entries before thresholds are worth tuning
_FOLLOW_SECONDS = 3600
_SET_COMMAND = "hermes config set plugins.entries.hermes-continuation.settings.auto_watch"


@dataclass(frozen=True, kw_only=True)
class LogEntry:
    at: float
    kind: str  # advisory for a notice in the conversation, watch for one sent elsewhere
    level: str
    trigger: str
    tool_calls: float
    elapsed: float
    changed_files: float
    cooldown: bool = False
    notified: bool
    session_tag: str


@dataclass(frozen=True)
class HandoffMade:
    at: float
    session_tag: str


@dataclass(frozen=True, kw_only=True)
class Averages:
    tool_calls: float
    elapsed: float
    changed_files: float


@dataclass(frozen=True, kw_only=True)
class ThresholdAdvice:
    key: str
    current: int
    p50: int
    p70: int
    p90: int
    suggested: int | None
    command: str | None


@dataclass(frozen=True, kw_only=True)
class Figures:
    entries: int
    levels: Mapping[str, int]
    triggers: Mapping[str, int]
    cooldown_share: float
    averages: Averages
    notices: int
    followed_by_handoff: int
    false_alarm_share: float | None
    watch_entries: int
    thresholds: tuple[ThresholdAdvice, ...]


def sum_up(entries: Sequence[LogEntry], handoffs: Sequence[HandoffMade], limits: AutoWatch) -> Figures:
    notices = [entry for entry in entries if entry.notified]
    followed = [notice for notice in notices if any(_follows(handoff, notice) for handoff in handoffs)]
    cooling = [entry for entry in entries if entry.cooldown]
    watched = [entry for entry in entries if entry.kind == "watch"]
    return Figures(
        entries=len(entries),
        levels=dict(Counter(entry.level for entry in entries).most_common()),
        triggers=dict(Counter(entry.trigger for entry in entries).most_common()),
        cooldown_share=len(cooling) / len(entries) if entries else 0,
        averages=Averages(
            tool_calls=_average([entry.tool_calls for entry in entries]),
            elapsed=_average([entry.elapsed for entry in entries]),
            changed_files=_average([entry.changed_files for entry in entries]),
        ),
        notices=len(notices),
        followed_by_handoff=len(followed),
        false_alarm_share=1 - len(followed) / len(notices) if notices else None,
        watch_entries=len(watched),
        thresholds=_thresholds(watched, limits),
    )


def _follows(handoff: HandoffMade, notice: LogEntry) -> bool:
    return 0 <= handoff.at - notice.at <= _FOLLOW_SECONDS and notice.session_tag in ("", handoff.session_tag)


def _average(values: Sequence[float]) -> float:
    return round(sum(values) / len(values), 1) if values else 0.0


def _thresholds(watched: Sequence[LogEntry], limits: AutoWatch) -> tuple[ThresholdAdvice, ...]:
    if len(watched) < ENOUGH:
        return ()
    calls = [entry.tool_calls for entry in watched]
    minutes = [entry.elapsed for entry in watched]
    return (
        _threshold("tool_calls_threshold", limits.tool_calls_threshold, calls),
        _threshold("elapsed_minutes_threshold", limits.elapsed_minutes_threshold, minutes),
    )


def _threshold(key: str, current: int, sample: Sequence[float]) -> ThresholdAdvice:
    """At the 70th percentile, only the longest 30% of what was seen would still notify."""
    p70 = _percentile(sample, 70)
    raise_it = p70 > current
    return ThresholdAdvice(
        key=key,
        current=current,
        p50=_percentile(sample, 50),
        p70=p70,
        p90=_percentile(sample, 90),
        suggested=p70 if raise_it else None,
        command=f"{_SET_COMMAND}.{key} {p70}" if raise_it else None,
    )


def _percentile(sample: Sequence[float], percent: int) -> int:
    rank = math.ceil(len(sample) * percent / 100)
    return round(sorted(sample)[rank - 1])
