"""Having the model read what is new in a thread."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from hermes_common.conversation.completer import ModelError

from .finding import DroppedFinding, Finding, Quote, Reading
from .grounds import Grounds
from .merge import merged, superseded
from .question import Part, parts, question
from .reply import read_reply
from .thread import digest
from .verify import verify

_MOST_DROPPED = 40


@dataclass(frozen=True, kw_only=True)
class Material:
    thread: Sequence[Quote]
    inherited: Sequence[Finding]  # from the packet that the conversation received
    corrections: Sequence[Finding]  # what the user added or dropped by command
    todos: Sequence[Finding]
    record: Sequence[str]  # how the work ended, by its tool calls
    grounds: Grounds

    def digest(self, count: int) -> str:
        """Of all that a reading of the first `count` quotes rests on."""
        return digest(self.thread[:count], self.inherited)


@dataclass(frozen=True)
class ReadOutcome:
    reading: Reading
    requests: int = 0
    problem: str = ""  # why the end of the thread is still unread
    dropped: tuple[DroppedFinding, ...] = ()  # from a reply that was of no use


def still_valid(stored: Reading | None, material: Material) -> Reading:
    """After an `/undo`, on another file with the same id, or with another packet, it starts over."""
    if stored and stored.count and stored.digest == material.digest(stored.count):
        return stored
    return Reading(findings=tuple(material.inherited))


def needs_reading(reading: Reading, material: Material, focus: str) -> bool:
    if not any(quote.is_request or quote.speaker == "plan" for quote in material.thread):
        return False
    return reading.count < len(material.thread) or bool(focus and focus != reading.focus)


def read(reading: Reading, material: Material, ask: Callable[[str], str], focus: str = "") -> ReadOutcome:
    """`ask` raises `ModelError`. Whatever was read before that is kept.

    A new focus has all read again, since it may be about something that the notes left out.
    """
    start = 0 if focus and focus != reading.focus else reading.count
    progress = reading
    requests = 0
    for part in parts(material.thread, start):
        requests += 1
        try:
            outcome = _read_part(progress, part, material, ask, focus)
        except ModelError as error:
            outcome = ReadOutcome(progress, problem=str(error))
        if outcome.problem:
            furthest = progress if progress.count > reading.count else reading
            return replace(outcome, reading=furthest, requests=requests)
        progress = outcome.reading
    return ReadOutcome(progress, requests)


def _read_part(
    reading: Reading, part: Part, material: Material, ask: Callable[[str], str], focus: str
) -> ReadOutcome:
    is_last = part.end == len(material.thread)
    todos = material.todos if is_last else ()
    known = merged(reading.findings, material.corrections, todos)
    notes = [note for note in known if note.status != "ended" and note.kind != "next_step"]
    asked = question(part, notes, material.record if is_last else (), focus)
    reply = read_reply(ask(asked.prompt))
    found = verify(reply, asked, material.grounds, [note for note in known if note.kind == "rule"])
    if not found.cites_the_user:
        problem = "The model's reply didn't rest on the conversation."
        return ReadOutcome(reading, problem=problem, dropped=tuple(found.dropped))
    earlier = [found.changed.get(note, note) for note in reading.findings]
    closed_elsewhere = [now for was, now in found.changed.items() if was not in reading.findings]
    if not any(finding.kind == "goal" for finding in found.findings):  # the old one may be finished
        earlier = [note for note in earlier if note.kind != "goal"]
    return ReadOutcome(
        Reading(
            count=part.end,
            digest=material.digest(part.end),
            findings=superseded([*earlier, *closed_elsewhere], found.findings),
            dropped=(*reading.dropped, *found.dropped)[-_MOST_DROPPED:],
            language=reply.language or reading.language,
            focus=focus,
        )
    )
