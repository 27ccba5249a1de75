"""Undoing compaction's copies.

Compaction keeps the old rows, and then stores the first few and the last few again, on either
side of a summary and often with a new time. The first of each is the true one.
"""

from collections.abc import Sequence

from .model import Message

_LONGEST_HEAD = 20
_LONGEST_TAIL = 1000
_ONE_WRITE = 0.001  # seconds; a compaction stamps its rows a microsecond apart
_Key = tuple[str, ...]


def without_copies(messages: Sequence[Message]) -> tuple[list[Message], int]:
    """The messages once each with no summaries, and the number of compactions."""
    if not any(message.kind == "summary" for message in messages):
        return list(messages), 0
    keys = [_key(message) for message in messages]
    kept: list[int] = []
    compactions = position = 0
    while position < len(messages):
        position += 1
        if messages[position - 1].kind != "summary":
            kept.append(position - 1)
            continue
        compactions += 1
        restamped = _restamped(messages, keys, kept, messages[position - 1].at)
        del kept[len(kept) - (restamped or _head_copies(keys, kept)) :]
        earlier = [keys[i] for i in kept[-_LONGEST_TAIL:]]
        position += _tail_copies(earlier, keys[position : position + _LONGEST_TAIL])
    return [messages[i] for i in kept], compactions


def _key(message: Message) -> _Key:
    """What stays the same in a copy, whose tool output and arguments may have been shortened."""
    if message.kind == "tool":
        return ("tool", message.call_id)
    if message.calls:
        return tuple(f"{call.id} {call.name}" for call in message.calls)
    return (message.kind, message.text[:500])


def _restamped(messages: Sequence[Message], keys: Sequence[_Key], kept: Sequence[int], moment: float) -> int:
    """How many rows just before a summary share its instant and repeat an earlier row."""
    size = 0
    for i in reversed(kept[-_LONGEST_HEAD:]):
        if not moment or abs(messages[i].at - moment) > _ONE_WRITE or keys.index(keys[i]) == i:
            break
        size += 1
    return size


def _head_copies(keys: Sequence[_Key], kept: Sequence[int]) -> int:
    sizes = range(min(_LONGEST_HEAD, len(kept) // 2), 0, -1)
    return next((n for n in sizes if [keys[i] for i in kept[:n]] == [keys[i] for i in kept[-n:]]), 0)


def _tail_copies(earlier: list[_Key], following: list[_Key]) -> int:
    for size in range(min(len(earlier), len(following)), 0, -1):
        if earlier[-size] == following[0] and earlier[-size:] == following[:size]:
            return size
    # Hermes added or dropped a row while copying: take the run of rows that were seen before.
    seen = set(earlier)
    return next((i for i, key in enumerate(following) if key not in seen), len(following))
