"""What the agent changed, made, consulted, planned and claimed."""

from collections.abc import Iterable, Sequence

from hermes_common.conversation.steps import Delegate, Shell

from ...brief.compose import Composed
from ...brief.finding import flat
from ...brief.work_notes import TODO_CHARS
from ...evidence import claims, references
from ...evidence.record import SessionRecord
from ...evidence.todos import TodoList
from ..cleaner import Cleaner, unique
from ..inputs import GatheredEvidence, StatedValues
from ..model import (
    AttachedFile,
    Carried,
    ChangedFile,
    Consulted,
    Job,
    MadeOrSent,
    SentSubagent,
    UnsupportedClaim,
)
from .verification import runs_named, unproven_passes

_MOST_ITEMS = 300
_MOST_FILES = 2000
_MOST_CLAIMS = 20
_ITEM_CHARS = 400
_SENTENCE_CHARS = 240
_JOB_STATES = {"running": "running", "done": "finished", "failed": "failed", "stopped": "stopped"}


def files_changed(
    record: SessionRecord, inherited: Sequence[ChangedFile], clean: Cleaner
) -> tuple[ChangedFile, ...]:
    files = list(inherited)
    for path, action in list(record.changed_files.items())[-_MOST_FILES:]:
        files.append(ChangedFile(path=clean(path, _ITEM_CHARS), action=action))
    by_path = {file.path: file for file in files}
    return tuple(by_path.values())[-_MOST_FILES:]


def changed_since_commit(record: SessionRecord, clean: Cleaner) -> tuple[str, ...]:
    return _latest(record.changed_since_commit, clean)


def made_or_sent(
    record: SessionRecord, inherited: Sequence[MadeOrSent], clean: Cleaner
) -> tuple[MadeOrSent, ...]:
    own = [
        MadeOrSent(kind=effect.kind, text=clean(effect.text, _SENTENCE_CHARS))
        for effect in record.side_effects
    ]
    latest_first = dict.fromkeys(
        reversed([*inherited, *own])
    )  # a repeated push stands where it last happened
    return tuple(reversed(latest_first))[-_MOST_ITEMS:]


def consulted(record: SessionRecord, clean: Cleaner) -> Consulted:
    return Consulted(
        files=_latest(record.files_only_read, clean), urls=_latest(references.urls(record.steps), clean)
    )


def skills(record: SessionRecord, inherited: Sequence[str], clean: Cleaner) -> tuple[str, ...]:
    invoked = [message.skill for message in record.conversation.messages]
    return _latest([*inherited, *invoked, *references.skills(record.steps)], clean)


def attachments(
    record: SessionRecord, inherited: Sequence[AttachedFile], clean: Cleaner
) -> tuple[AttachedFile, ...]:
    own = [
        AttachedFile(
            name=clean(attached.name, _ITEM_CHARS), description=clean(attached.description, _ITEM_CHARS)
        )
        for message in record.conversation.messages
        for attached in message.attachments
    ]
    by_name = {attached.name: attached for attached in (*inherited, *own)}
    return tuple(by_name.values())[-_MOST_ITEMS:]


def todos(found: TodoList, brief: Composed, clean: Cleaner) -> TodoList:
    """Less those that the model saw dropped or finished, though the agent never closed them."""
    closed = {flat(todo.text) for todo in brief.of_kind("todo") if todo.status == "ended"}

    def cleaned(items: Iterable[str]) -> tuple[str, ...]:
        return tuple(clean(item, TODO_CHARS) for item in items)

    def still_open(items: Iterable[str]) -> tuple[str, ...]:
        return tuple(item for item in cleaned(items) if flat(item) not in closed)

    return TodoList(
        completed=cleaned(found.completed),
        in_progress=still_open(found.in_progress),
        pending=still_open(found.pending),
        cancelled=cleaned(found.cancelled),
    )


def subagents(record: SessionRecord, clean: Cleaner) -> tuple[SentSubagent, ...]:
    sent = [one for step in record.steps if isinstance(step.deed, Delegate) for one in step.deed.subagents]
    return tuple(
        SentSubagent(goal=clean(subagent.goal, _ITEM_CHARS), state=subagent.state)
        for subagent in sent[-_MOST_ITEMS:]
    )


def jobs(record: SessionRecord, clean: Cleaner) -> tuple[Job, ...]:
    """A command that was only slow counts while it runs, unless the agent gave up and ran it again."""
    last_of_line = {step.deed.line: step for step in record.steps if isinstance(step.deed, Shell)}
    found = [
        Job(
            command=clean(step.deed.line, _ITEM_CHARS),
            handle=clean(step.deed.handle, _ITEM_CHARS),
            state=_JOB_STATES[step.state],
            exit_code=step.deed.exit_code,
        )
        for step in record.steps
        if isinstance(step.deed, Shell)
        and step.ran
        and (step.deed.background or (step.state == "running" and step is last_of_line[step.deed.line]))
    ]
    return tuple(found[-_MOST_ITEMS:])


def unsupported_claims(
    record: SessionRecord, stated: StatedValues, found: GatheredEvidence, clean: Cleaner
) -> tuple[UnsupportedClaim, ...]:
    inherited = _inheritance(found.inherited)
    reasons = claims.unsupported_claims(record, inherited)
    unproven = unproven_passes(stated, found)
    if unproven and not claims.may_have_passed_unseen(record, inherited):
        for claim in unproven:
            if not any(run.status == "unknown" for run in runs_named(claim, record.checks)):
                reasons[claim] = "the tool record has no such pass"
    return tuple(
        UnsupportedClaim(claim=clean(claim, _SENTENCE_CHARS), reason=clean(reason))
        for claim, reason in list(reasons.items())[-_MOST_CLAIMS:]
    )


def _inheritance(carried: Carried) -> claims.Inheritance:
    passed_before = any(check.status == "stale" and check.inherited for check in carried.checks)
    return claims.Inheritance(
        has_pass=passed_before or bool(carried.verification.verified_gates),
        deeds=frozenset(action.kind for action in carried.actions),
    )


def _latest(items: Iterable[str], clean: Cleaner) -> tuple[str, ...]:
    return tuple(clean(item, _ITEM_CHARS) for item in unique(items)[-_MOST_ITEMS:])
