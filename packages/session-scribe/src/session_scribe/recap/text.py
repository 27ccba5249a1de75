"""A recap in short lines, for a phone."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date, tzinfo
from ntpath import basename  # it knows both kinds of slash

from hermes_common.base.clock import MONTHS, WEEKDAYS, local
from hermes_common.base.text import clip, columns, count, markdown_text

from .summary import Recap, SessionRecap, Totals

# Makes people's text fit for where it is shown.
Escape = Callable[[str], str]

_WIDTH = 48  # columns
_PROJECT_WIDTH = 30
_DETAIL = "  - "
_MOST_COMMITS = 3
_WEEKDAY_LETTERS = 3
# Hermes uploads the file named after `MEDIA:` and obeys `[[…]]`, and a chat pings whoever follows an `@`.
_ACTIVE_IN_A_CHAT = re.compile(r"(?i)media(?=:)|@(?=\w)")
_WORD_JOINER = "\u2060"


def inert_markdown(text: str) -> str:
    """Also when Hermes' cron delivers it to a chat."""
    return _ACTIVE_IN_A_CHAT.sub(rf"\g<0>{_WORD_JOINER}", markdown_text(text))


def render_recap(recap: Recap, zone: tzinfo | None, escape: Escape) -> str:
    start = local(recap.since, zone)
    since = f"{_day_name(start.date())} {start.year}"
    if start.hour or start.minute:
        since += f", {start:%H:%M}"
    if not recap.days:
        return f"No conversations since {since}."
    blocks = [f"# Recap since {since}", "\n".join(_overview(recap.totals))]
    for day in recap.days:
        blocks.append(f"## {_day_name(date.fromisoformat(day.date))}: {_time(day.totals.active_seconds)}")
        for project in day.projects:
            name = escape(_fitted(project.name, _PROJECT_WIDTH))
            blocks.append(f"### {name}: {_time(project.totals.active_seconds)}")
            blocks.append("\n".join(line for session in project.sessions for line in _lines(session, escape)))
    return "\n\n".join(blocks)


def _overview(totals: Totals) -> Iterator[str]:
    yield f"- {count(totals.conversations, 'conversation')}, {_time(totals.active_seconds)} active"
    if changes := _changes(totals.files_changed, totals.commits):
        yield f"- {', '.join(changes)}"


def _lines(session: SessionRecap, escape: Escape) -> Iterator[str]:
    title = session.title or f"Untitled ({session.id})"
    yield f"- {escape(_fitted(title, _WIDTH - len('- ')))}"
    changes = _changes(len(session.files), len(session.commits))
    yield _DETAIL + ", ".join([_time(session.active_seconds), *changes])
    if session.files:
        yield _labelled("Files", _file_names(session.files), escape)
    subjects = [subject for subject in session.commits if subject]
    for subject in subjects[:_MOST_COMMITS]:
        yield _labelled("Commit", subject, escape)
    if len(subjects) > _MOST_COMMITS:
        yield f"{_DETAIL}… and {count(len(subjects) - _MOST_COMMITS, 'more commit')}"


def _changes(files: int, commits: int) -> list[str]:
    changes = []
    if files:
        changes.append(f"{count(files, 'file')} changed")
    if commits:
        changes.append(count(commits, "commit"))
    return changes


def _file_names(paths: Sequence[str]) -> str:
    """As many as fit whole."""
    names = list(dict.fromkeys(basename(path) or path for path in paths))
    room = _WIDTH - len(f"{_DETAIL}Files: , …")
    shown = 1
    while shown < len(names) and columns(", ".join(names[: shown + 1])) <= room:
        shown += 1
    return ", ".join(names[:shown]) + (", …" if shown < len(names) else "")


def _labelled(label: str, text: str, escape: Escape) -> str:
    opening = f"{_DETAIL}{label}: "
    return opening + escape(_fitted(text, _WIDTH - len(opening)))


def _fitted(text: str, width: int) -> str:
    if text.isascii():
        return clip(text, width)
    length = width
    while columns(clip(text, length)) > width:
        length -= 1
    return clip(text, length)


def _day_name(day: date) -> str:
    return f"{WEEKDAYS[day.weekday()][:_WEEKDAY_LETTERS]} {day.day} {MONTHS[day.month - 1]}"


def _time(seconds: int) -> str:
    """To the minute, so that the parts add up, and never in days."""
    hours, minutes = divmod(round(seconds / 60), 60)
    if not hours:
        return f"{minutes} min" if minutes else "under 1 min"
    return f"{hours} h {minutes} min" if minutes else f"{hours} h"
