"""What the agent changed, made, consulted, planned and claimed."""

from collections.abc import Iterable, Sequence

from ...evidence import claims, references
from ...evidence.record import SessionRecord
from ...evidence.todos import TodoList
from ..cleaner import Cleaner, unique
from ..inputs import StatedValues
from ..model import ChangedFile, Consulted, MadeOrSent, UnsupportedClaim
from .verification import unproven_passes

_MOST_ITEMS = 300
_MOST_FILES = 2000
_MOST_CLAIMS = 20
_ITEM_CHARS = 400
_SENTENCE_CHARS = 240


def files_changed(
    record: SessionRecord, inherited: Sequence[ChangedFile], clean: Cleaner
) -> tuple[ChangedFile, ...]:
    files = list(inherited)
    for path, action in list(record.changed_files.items())[-_MOST_FILES:]:
        files.append(ChangedFile(path=clean(path, _ITEM_CHARS), action=action))
    by_path = {file.path: file for file in files}
    return tuple(by_path.values())[-_MOST_FILES:]


def made_or_sent(
    record: SessionRecord, inherited: Sequence[MadeOrSent], clean: Cleaner
) -> tuple[MadeOrSent, ...]:
    own = [
        MadeOrSent(kind=effect.kind, text=clean(effect.text, _SENTENCE_CHARS))
        for effect in record.side_effects
    ]
    by_text = {item.text: item for item in (*inherited, *own)}
    return tuple(by_text.values())[-_MOST_ITEMS:]


def consulted(record: SessionRecord, clean: Cleaner) -> Consulted:
    return Consulted(
        files=_latest(record.files_only_read, clean), urls=_latest(references.urls(record.steps), clean)
    )


def skills(record: SessionRecord, inherited: Sequence[str], clean: Cleaner) -> tuple[str, ...]:
    invoked = [message.skill for message in record.conversation.messages]
    return _latest([*inherited, *invoked, *references.skills(record.steps)], clean)


def todos(found: TodoList, clean: Cleaner) -> TodoList:
    def cleaned(items: Iterable[str]) -> tuple[str, ...]:
        return tuple(clean(item, _ITEM_CHARS) for item in items)

    return TodoList(
        completed=cleaned(found.completed),
        in_progress=cleaned(found.in_progress),
        pending=cleaned(found.pending),
        cancelled=cleaned(found.cancelled),
    )


def unsupported_claims(
    record: SessionRecord, stated: StatedValues, clean: Cleaner
) -> tuple[UnsupportedClaim, ...]:
    found = [
        UnsupportedClaim(claim=claim, reason=f"the tool record has no {' or '.join(lacks)} before it")
        for claim, lacks in claims.unsupported_claims(record).items()
    ]
    for claim in unproven_passes(stated, record):
        found.append(UnsupportedClaim(claim=claim, reason="the tool record has no such pass"))
    return tuple(
        UnsupportedClaim(claim=clean(item.claim, _SENTENCE_CHARS), reason=item.reason)
        for item in found[-_MOST_CLAIMS:]
    )


def _latest(items: Iterable[str], clean: Cleaner) -> tuple[str, ...]:
    return tuple(clean(item, _ITEM_CHARS) for item in unique(items)[-_MOST_ITEMS:])
