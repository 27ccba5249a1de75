"""Notices and command output in English, Traditional Chinese and Simplified Chinese.

Each file of `locales/` has every phrase below. A phrase's blanks are filled with `format`.
"""

from dataclasses import dataclass
from pathlib import Path

from hermes_common.languages.locale import load_phrases

_FOLDER = Path(__file__).with_name("locales")


@dataclass(frozen=True)
class LevelPhrases:
    advise: str
    block: str
    observe: str
    prepare: str


@dataclass(frozen=True)
class AwayPhrases:
    counts: str
    next: str
    title: str


@dataclass(frozen=True)
class CreatePhrases:
    automatic: str
    manual: str
    no_summary: str
    not_listed: str
    source: str


@dataclass(frozen=True)
class OriginPhrases:
    agent: str
    no_folder: str


@dataclass(frozen=True)
class DriftPhrases:
    branch: str
    files: str
    gone: str
    head: str
    unreadable: str


@dataclass(frozen=True)
class LabelPhrases:
    failing_gates: str
    folder: str
    goal: str
    next: str
    not_run_gates: str
    verified_gates: str


@dataclass(frozen=True)
class ListingPhrases:
    empty: str
    heading: str
    received: str
    stored: str
    waiting: str


@dataclass(frozen=True)
class MutePhrases:
    all: str
    off: str
    session: str


@dataclass(frozen=True)
class NoticePhrases:
    advise: str
    compacted: str
    next: str
    restart: str
    size: str


@dataclass(frozen=True)
class ReviewPhrases:
    averages: str
    changed_files: str
    cooldown: str
    damaged: str
    elapsed: str
    empty: str
    followed: str
    held: str
    keep: str
    levels: str
    raise_it: str
    title: str
    too_few: str
    tool_calls: str
    triggers: str


@dataclass(frozen=True)
class SchedulePhrases:
    off: str
    on: str


@dataclass(frozen=True)
class SignalPhrases:
    dirty_git_state: str
    explicit_request: str
    failing_gates: str
    git_state_incomplete: str
    known_blockers: str
    long_session: str
    missing_required_prepare_input: str
    not_run_gates: str
    private_key_detected: str
    repeated_compaction: str
    safety_boundaries: str
    sensitive_value_redacted: str
    very_long_session: str
    watch_dirty_threshold: str
    watch_elapsed_minutes_threshold: str
    watch_tool_calls_threshold: str


@dataclass(frozen=True)
class WatchPhrases:
    counts: str
    no_repos: str


@dataclass(frozen=True)
class Phrases:
    advice: LevelPhrases
    away: AwayPhrases
    create: CreatePhrases
    drift: DriftPhrases
    origin: OriginPhrases
    label: LabelPhrases
    listing: ListingPhrases
    mute: MutePhrases
    notice: NoticePhrases
    review: ReviewPhrases
    schedule: SchedulePhrases
    signal: SignalPhrases
    summary: LevelPhrases
    watch: WatchPhrases


def phrases_in(locale: str) -> Phrases:
    return load_phrases(Phrases, _FOLDER, locale)
