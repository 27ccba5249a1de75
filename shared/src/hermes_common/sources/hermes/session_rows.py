"""Hermes' stored sessions."""

from ...base.records import JsonObject
from ...conversation.messages import Session
from ..logged_values import timestamp, whole

IMPORT_MARK = '"imported_from":'  # in `origin_json`


def session_from(stored: JsonObject) -> Session:
    def text(key: str) -> str:
        return str(stored.get(key) or "")

    model_config = text("model_config")
    return Session(
        id=text("id"),
        source=text("source"),
        user_id=text("user_id"),
        chat_id=text("chat_id"),
        chat_type=text("chat_type"),
        thread_id=text("thread_id"),
        parent_id=text("parent_session_id"),
        started_at=timestamp(stored.get("started_at")),
        end_reason=text("end_reason"),
        message_count=whole(stored.get("message_count")),
        tool_call_count=whole(stored.get("tool_call_count")),
        cwd=text("cwd"),
        model=text("model"),
        title=None if stored.get("title") is None else text("title"),
        title_source=text("title_source") or None,
        hidden=bool(whole(stored.get("hidden"))),
        branched="_branched_from" in model_config,
        delegated="_delegate_from" in model_config,
        imported=IMPORT_MARK in text("origin_json"),
    )
