"""The note for the model. Hermes replays it on later turns, so every time in it is absolute."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, tzinfo
from pathlib import PurePath

from hermes_common.base.clock import Period, active_seconds, duration, local
from hermes_common.base.excerpt import line_excerpt, opening
from hermes_common.base.text import clip, clip_middle, one_line, quoted
from hermes_common.conversation.messages import Message
from hermes_common.languages.talk import is_small_talk, past_greeting

from .changes import RepoMove, WorkspaceChanges
from .dates import full_time, short_date, short_time
from .gap import DAY, MINUTE, Gap, GapLabel
from .stale import StaleLook

MAX_CHARS = 600

# The most characters for a whole sentence.
_REPOS_ROOM = 130
_STALE_ROOM = 200
_KEPT_FOR_GONE = 50  # so that a long list of changed files leaves room for the missing ones

# The most characters for one item.
_REPO_CHARS = 90
_FILE_CHARS = 48
_WHOLE_PATH_CHARS = 4096
_LOOK_CHARS = 50
_TITLE_CHARS = 60
_ID_CHARS = 48
_REQUEST_CHARS = 45
_COMMIT_CHARS = 7

_MOST_ITEMS = 20
_MOST_DAYS = 7
_CLOCKS_AGREE_WITHIN = 5 * MINUTE

_ADVICE: dict[GapLabel, str] = {
    "continuous": "Carry on.",
    "broken": "Briefly acknowledge the break, then carry on.",
    "fresh": "Start fresh: leave old topics and tasks alone unless the user raises them.",
}


@dataclass(frozen=True)
class PreviousSession:
    id: str
    title: str
    last_at: float


@dataclass(frozen=True, kw_only=True)
class NoteFacts:
    label: GapLabel
    person: Gap
    conversation: Gap | None = None  # None in a new session
    restarted: bool = False
    changes: WorkspaceChanges = field(default_factory=WorkspaceChanges)
    stale: Sequence[StaleLook] = ()
    previous: PreviousSession | None = None
    active: Sequence[Period] = ()
    requests: Sequence[Message] = ()
    cwd: str = ""
    greeting: str = ""


class _Details:
    """Sentences, taken for as long as they fit. Each needs a space before it too."""

    def __init__(self, room: int) -> None:
        self.room = room
        self.sentences: list[str] = []

    def add(self, sentence: str) -> None:
        if len(sentence) < self.room:
            self.sentences.append(sentence)
            self.room -= len(sentence) + 1

    def add_list(self, lead: str, items: Sequence[str], *, most: int = MAX_CHARS) -> None:
        """With as many of the first items as fit."""
        for shown in range(min(len(items), _MOST_ITEMS), 0, -1):
            more = f" and {len(items) - shown} more" if shown < len(items) else ""
            sentence = f"{lead}: {', '.join(items[:shown])}{more}."
            if len(sentence) < min(self.room, most):
                self.add(sentence)
                return


def scheduled_note(now: float, zone: tzinfo | None) -> str:
    return f"[SESSION CONTINUITY: SCHEDULED] This run began {full_time(now, zone)}."


def compose(facts: NoteFacts) -> str:
    """The head and the advice always fit. The rest takes what room is left, what changed first."""
    sent = full_time(facts.person.now, facts.person.zone)
    head = f"[SESSION CONTINUITY: {facts.label.upper()}] This message was sent {sent}. {_absence(facts)}"
    advice = _ADVICE[facts.label] if facts.person.last else ""
    details = _Details(room=MAX_CHARS - len(head) - len(advice) - 1)
    _add_changes(details, facts)
    _add_background(details, facts)
    return " ".join(part for part in (head, *details.sentences, advice) if part)


def _absence(facts: NoteFacts) -> str:
    person = facts.person
    if not person.last:
        return "There is no record of an earlier conversation with this user."
    sentences = [f"The user last spoke {_start_of(person)}."]
    conversation = facts.conversation or person
    if conversation.last and abs(conversation.seconds - person.seconds) > _CLOCKS_AGREE_WITHIN:
        sentences.append(f"This conversation last moved {_start_of(conversation)}.")
    if conversation.new_date and conversation.seconds < DAY:
        sentences.append("The date has changed.")
    return " ".join(sentences)


def _add_changes(details: _Details, facts: NoteFacts) -> None:
    if facts.restarted:
        details.add("The machine restarted.")
    details.add_list("Git moved", [_repo_move(move) for move in facts.changes.moved], most=_REPOS_ROOM)
    changed = [_file_name(path, facts.cwd) for path in facts.changes.changed]
    gone = [_file_name(path, facts.cwd) for path in facts.changes.gone]
    room_for_changed = details.room - _KEPT_FOR_GONE if gone else details.room
    details.add_list("Changed since, so read again", changed, most=room_for_changed)
    details.add_list("Gone", gone)
    looks = [
        f"{quoted(opening(look.description, _LOOK_CHARS))} at {_time_and_age(look.at, facts.person)}"
        for look in facts.stale
    ]
    details.add_list("Stale, so check again", looks, most=_STALE_ROOM)


def _add_background(details: _Details, facts: NoteFacts) -> None:
    gap = facts.person
    if facts.previous:
        details.add(_previous_session(facts.previous, gap))
    active = active_seconds(facts.active)
    if active >= MINUTE:
        began, _ = facts.active[0]
        details.add(f"Active for {duration(active)} since {short_time(began, gap.now, gap.zone)}.")
    if facts.greeting:
        details.add(f"Suggested greeting: {facts.greeting}")
    details.add_list("Work by day", _work_by_day(facts.requests, gap))


def _repo_move(move: RepoMove) -> str:
    parts = []
    if move.old.branch != move.new.branch:
        parts.append(f"branch {move.old.branch} → {move.new.branch}")
    if move.old.head != move.new.head:
        parts.append(f"HEAD {move.old.head[:_COMMIT_CHARS]} → {move.new.head[:_COMMIT_CHARS]}")
    return opening(f"{PurePath(move.root).name}: {', '.join(parts)}", _REPO_CHARS)


def _file_name(path: str, cwd: str) -> str:
    if cwd and PurePath(path).is_relative_to(cwd):
        path = PurePath(path).relative_to(cwd).as_posix()
    name = line_excerpt(path, _WHOLE_PATH_CHARS)  # masked whole, before its folders are cut away
    if len(name) > _FILE_CHARS:
        name = clip_middle(f"…/{PurePath(name).name}", _FILE_CHARS)
    return quoted(name) if " " in name else name


def _previous_session(previous: PreviousSession, gap: Gap) -> str:
    parts = []
    if previous.title:
        parts.append(quoted(opening(previous.title, _TITLE_CHARS)))
    parts.append(f"id {clip(one_line(previous.id), _ID_CHARS)}")
    parts.append(f"last active {_time_and_age(previous.last_at, gap)}")
    return f"Previous session here: {', '.join(parts)}."


def _work_by_day(requests: Sequence[Message], gap: Gap) -> list[str]:
    """Each day's first request with a subject, the latest day first."""
    first: dict[date, str] = {}
    for request in requests:
        if request.at and not is_small_talk(request.text):
            first.setdefault(local(request.at, gap.zone).date(), request.text)
    today = local(gap.now, gap.zone).date()
    if all(day == today for day in first):
        return []
    return [
        f"{short_date(day)} {quoted(opening(past_greeting(first[day]), _REQUEST_CHARS))}"
        for day in sorted(first, reverse=True)[:_MOST_DAYS]
    ]


def _start_of(gap: Gap) -> str:
    return f"{short_time(gap.last, gap.now, gap.zone)}, {duration(gap.seconds)} earlier"


def _time_and_age(moment: float, gap: Gap) -> str:
    """As seen from the end of `gap`."""
    return f"{short_time(moment, gap.now, gap.zone)} ({duration(gap.now - moment)} earlier)"
