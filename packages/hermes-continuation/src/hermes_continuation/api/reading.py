"""Bringing what we know of a conversation up to date, with the model where there is one."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from hermes_common.base.errors import UserError
from hermes_common.base.threads import within
from hermes_common.conversation.completer import TIMED_OUT, Completer, ModelError
from hermes_common.conversation.messages import Conversation, Session
from hermes_common.profile.profile import Profile

from ..brief.finding import Finding, Quote
from ..brief.grounds import Grounds
from ..brief.question import SCHEMA
from ..brief.reader import Material, ReadOutcome, needs_reading, read, still_valid
from ..brief.thread import Quoter, digest
from ..brief.work_notes import end_of_work, open_todos
from ..evidence.record import SessionRecord
from ..packet.build import Understanding
from ..packet.cleaner import Cleaner
from ..packet.inputs import GatheredEvidence
from ..settings import Settings
from ..storage import readings
from ..storage.model_calls import Purpose, count_call

_REPLY_TOKENS = 8000  # a model that reasons spends most of them before it answers
_KEY_DIGITS = 12
_FOCUS_CHARS = 2000


def understand(
    profile: Profile[Settings],
    found: GatheredEvidence,
    model: Completer | None = None,
    focus: str = "",
    *,
    purpose: Purpose = "on_request",
) -> Understanding:
    """With no model, it gives what earlier readings found."""
    clean = Cleaner()
    record = found.record or SessionRecord(Conversation(Session(""), ()))
    own = list(Quoter(record, found.zone, clean).quotes())
    keys = _keys(found, record, own)
    focus = clean(focus, _FOCUS_CHARS)
    stored = None
    corrections: list[Finding] = []
    with suppress(UserError):  # a damaged database of ours costs a second reading, not the handoff
        stored = readings.stored_reading(profile.store, keys)
        corrections = readings.corrections(profile.store, keys)
    inherited = found.inherited
    carried_over = [entry.text for entry in (*inherited.findings, *inherited.words, *corrections)]
    carried_over += [action.text for action in inherited.actions]
    carried_over += [file.path for file in inherited.files_changed]
    material = Material(
        thread=[*inherited.words, *own],
        inherited=inherited.findings,
        corrections=corrections,
        todos=open_todos(record, found.todos, found.zone, clean),
        record=end_of_work(record),
        grounds=Grounds(record, [*carried_over, focus]),
    )
    outcome = ReadOutcome(still_valid(stored, material))
    if model and needs_reading(outcome.reading, material, focus):
        outcome = read(outcome.reading, material, _asking(profile, model, purpose), focus)
        with suppress(UserError):
            readings.save_reading(profile.store, keys[-1], outcome.reading)
    return Understanding(key=keys[-1] if keys else "", material=material, outcome=outcome, clean=clean)


def _keys(found: GatheredEvidence, record: SessionRecord, own: Sequence[Quote]) -> list[str]:
    """Two files may hold conversations with one id, so a file's is also known by how it begins."""
    if found.record is None:
        return []
    if found.from_file:
        return [f"{record.session_id} {digest(own[:1])[:_KEY_DIGITS]}"]
    return [*record.conversation.lineage, record.session_id]


def _asking(profile: Profile[Settings], model: Completer, purpose: Purpose) -> Callable[[str], str]:
    """The `timeout` setting bounds all the requests together, with the retries that Hermes adds to each."""
    deadline = time.monotonic() + profile.settings.timeout

    def ask(prompt: str) -> str:
        left = deadline - time.monotonic()
        if left <= 0:
            raise ModelError(TIMED_OUT)
        with suppress(UserError):
            count_call(profile.store, purpose)
        try:
            return within(
                left, lambda: model.complete(prompt, max_tokens=_REPLY_TOKENS, timeout=left, schema=SCHEMA)
            )
        except TimeoutError as error:
            raise ModelError(TIMED_OUT) from error

    return ask
