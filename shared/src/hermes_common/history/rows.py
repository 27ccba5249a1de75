"""Turning Hermes' rows into sessions and messages. This is where we know which rows a person wrote."""

import json
import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

from ..text import clip_middle
from .model import Message, Session, ToolCall

# What a tool read or printed can be huge. Its two ends hold the outcome.
_RESULT_CHARS = 12_000
_ARGUMENT_CHARS = 8_000
_LAST_TIMESTAMP = 32_503_680_000  # the year 3000

_SUMMARY = ("[CONTEXT COMPACTION", "[CONTEXT SUMMARY]")
_SUMMARY_END = "--- END OF CONTEXT SUMMARY"
_MERGED = "[PRIOR CONTEXT"
_MERGED_END = "[END OF PRIOR CONTEXT"
_SKILL = "[IMPORTANT: The user has invoked the"
_SKILL_INSTRUCTION = "alongside the skill invocation: "
_MACHINE = (
    "[IMPORTANT:",
    "[ASYNC DELEGATION",
    "[System",
    "[SYSTEM",
    "[Your active task list",
    "[Continuing toward",
    "[Cron delivery:",
    "Review the conversation above",
    "Continue from the compressed conversation context above",
    "You've reached the maximum number of tool-calling iterations",
)
# Notes that Hermes puts in front of what a person typed.
_PREFACES = ("[System note:", "[Note:", "[Replying to", "[The user sent", "[The user attached")


def session_from(row: Mapping[str, Any]) -> Session:
    def text(key: str) -> str:
        return str(row.get(key) or "")

    model_config = text("model_config")
    return Session(
        id=text("id"),
        source=text("source"),
        user_id=text("user_id"),
        chat_id=text("chat_id"),
        chat_type=text("chat_type"),
        thread_id=text("thread_id"),
        parent_id=text("parent_session_id"),
        started_at=_timestamp(row.get("started_at")),
        end_reason=text("end_reason"),
        message_count=_whole(row.get("message_count")),
        tool_call_count=_whole(row.get("tool_call_count")),
        cwd=text("cwd"),
        model=text("model"),
        title=None if row.get("title") is None else text("title"),
        title_source=text("title_source") or None,
        hidden=bool(_whole(row.get("hidden"))),
        branched="_branched_from" in model_config,
        delegated="_delegate_from" in model_config,
    )


def messages_from(row: Mapping[str, Any]) -> Iterator[Message]:
    """Usually one message. A summary merged with a real message gives both; an undone row, none."""
    role, at = str(row.get("role")).strip().lower(), _timestamp(row.get("timestamp"))
    if row.get("active") in (0, "0", "false") and not _whole(row.get("compacted")):
        return
    text = content_text(row.get("content")).strip()
    if role == "tool":
        whole = text.startswith('{"todos"')
        text = text if whole else clip_middle(text, _RESULT_CHARS)
        yield Message("tool", text, at, call_id=str(row.get("tool_call_id") or ""))
        return
    if role not in ("user", "assistant"):
        return
    text, calls = text.replace("\r\n", "\n"), _calls(row.get("tool_calls"))
    if text.startswith((_MERGED, *_SUMMARY)):
        yield Message("summary", "", at)
        if text.startswith(_MERGED):
            text = text.partition("\n")[2].partition(_MERGED_END)[0].strip()
        else:
            text = text.partition(_SUMMARY_END)[2].partition("\n")[2].strip()
        if not (text or calls):
            return
    if role == "assistant":
        final = not calls and row.get("finish_reason") != "verification_required"
        yield Message("answer" if final else "agent", text, at, calls)
    elif row.get("display_kind") not in (None, "", "skill_invocation") or _whole(row.get("observed")):
        yield Message("machine", text[:200], at)
    else:
        yield user_message(text, at)


def is_summary(content: object) -> bool:
    return content_text(content).lstrip().startswith((_MERGED, *_SUMMARY))


def user_message(text: str, at: float = 0.0) -> Message:
    """A row with the user's role: a person's words without Hermes' wrapping, or a machine's row."""
    text = text.strip().rpartition("\n\n[New message]\n")[2]
    while text.startswith(_PREFACES) and (rest := text.partition("]\n\n")[2].strip()):
        text = rest
    if text.startswith(_SKILL):
        name = re.search(r'"([^"\n]{1,100})"', text[:200])
        if _SKILL_INSTRUCTION in text:
            words = text.rpartition(_SKILL_INSTRUCTION)[2].partition("\n\n[Runtime note:")[0]
        else:
            words = text.partition("\n\n[Loaded as part of")[0].partition("\nUser instruction: ")[2]
        return Message("person", words.strip(), at, skill=name[1] if name else "")
    if text.startswith((*_MACHINE, *_SUMMARY)) and not re.match(r"\[System \w+\] \w", text):  # a person's tag
        return Message("machine", text[:200], at)
    return Message("person", "" if text.startswith(_PREFACES) else text, at)


def content_text(content: object) -> str:
    """The text of a message whose content may be a list of parts. Images are left out."""
    if isinstance(content, str) and content[:1] != "\0":
        return content
    if isinstance(content, bytes):
        content = content.decode("utf-8", "replace")
    if isinstance(content, str) and content.startswith("\0json:"):
        content = _json(content[6:])
    if isinstance(content, list):
        return "\n".join(filter(None, map(_part_text, content)))
    if isinstance(content, dict):
        return _part_text(content) if "type" in content else json.dumps(content, ensure_ascii=False)
    return "" if content is None else str(content)


def _part_text(part: object) -> str:
    text = part.get("text") if isinstance(part, dict) else part
    return text if isinstance(text, str) else ""


def _calls(raw: object) -> tuple[ToolCall, ...]:
    listed = _json(raw)
    calls = []
    for call in listed if isinstance(listed, list) else ():
        function = call.get("function", call) if isinstance(call, dict) else None
        if isinstance(function, dict):
            name, given = function.get("name"), _json(function.get("arguments"))
            if name == "tool_call" and isinstance(given, dict):  # how 0.20 reaches the tools of plugins
                name, given = given.get("name"), _json(given.get("arguments"))
            arguments = {
                key: clip_middle(value, _ARGUMENT_CHARS) if isinstance(value, str) else value
                for key, value in (given.items() if isinstance(given, dict) else ())
            }
            calls.append(ToolCall(str(call.get("id") or ""), str(name or ""), arguments))
    return tuple(calls)


def _json(value: object) -> Any:
    try:
        return json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return None


def _whole(value: object) -> int:
    return int(value) if isinstance(value, int) or (isinstance(value, str) and value.isdecimal()) else 0


def _timestamp(value: Any) -> float:
    try:
        iso = isinstance(value, str) and "-" in value
        seconds = datetime.fromisoformat(value.strip()).timestamp() if iso else float(value)
    except (TypeError, ValueError, OverflowError, OSError):
        return 0.0
    return seconds if 0 < seconds < _LAST_TIMESTAMP else 0.0
