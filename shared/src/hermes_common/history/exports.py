"""Conversations from a file: a Hermes export, or JSON or JSON Lines of objects with `messages`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import UserError
from ..files import read_limited
from ..patterns import lazy
from .compaction import without_copies
from .database import MAX_MESSAGES
from .model import Conversation
from .rows import messages_from, session_from

EXPORT_MEGABYTES = 200
_EXPECTED = "Give a file from `hermes sessions export`, or JSON objects that each have a `messages` list."
_ROLES = ("user", "assistant", "tool", "system", "developer", "function", "session_meta")
_SPACE = lazy(r"\s*")


def read_export(path: Path) -> list[Conversation]:
    data = read_limited(path, EXPORT_MEGABYTES, "transcript")
    try:
        records = list(_records(data.decode(json.detect_encoding(data))))
    except json.JSONDecodeError as error:
        raise UserError(f"{path} is not JSON at line {error.lineno} ({error.msg}). {_EXPECTED}") from error
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8 or UTF-16 text. Save it as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} holds JSON that is too large or too deep. {_EXPECTED}") from error
    if not records:
        raise UserError(f"{path} holds no conversation. {_EXPECTED}")
    return [_conversation(path, number, record) for number, record in enumerate(records, 1)]


def _records(text: str) -> Iterator[Any]:
    decoder, position = json.JSONDecoder(), 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        value, position = decoder.raw_decode(text, space.end())
        yield from value if isinstance(value, list) else [value]


def _conversation(path: Path, number: int, record: Any) -> Conversation:
    rows = record.get("messages") if isinstance(record, dict) else None
    if not isinstance(rows, list) or not all(isinstance(row, dict) and "role" in row for row in rows):
        raise UserError(f"Record {number} of {path} has no list of messages with roles. {_EXPECTED}")
    if len(rows) > MAX_MESSAGES:
        raise UserError(
            f"Record {number} of {path} is over the limit of {MAX_MESSAGES:,} messages. Split it."
        )
    if strange := {str(row["role"]).strip().lower() for row in rows} - set(_ROLES):
        raise UserError(
            f"Record {number} of {path} has the role {min(strange)!r:.40}. Use: {', '.join(_ROLES)}."
        )
    name = next((record[k] for k in ("id", "session_id", "name") if record.get(k) not in (None, "")), number)
    messages, compactions = without_copies([message for row in rows for message in messages_from(row)])
    return Conversation(session_from(record | {"id": str(name)}), messages, compactions)
