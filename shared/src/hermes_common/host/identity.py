"""Who typed a slash command. Hermes doesn't say, and its session variables can name another user."""

from collections.abc import Mapping
from contextvars import ContextVar
from typing import Any

from ..caller import Caller
from ..history.model import LOCAL_SOURCES
from . import runtime

UNIDENTIFIED = Caller(platform="unknown", private=False)

_arrival: ContextVar[tuple[Any, Any] | None] = ContextVar("arrival", default=None)


class Identity:
    def __init__(self, ctx: Any) -> None:
        self._ctx = ctx
        self._in_gateway = False
        self._terminal_sessions: set[str] = set()

    def message_arrived(self, event: Any, session_store: Any) -> None:
        """This runs before authorization, so it only remembers."""
        self._in_gateway = True
        _arrival.set((event.source, session_store))

    def session_seen(self, session_id: str) -> None:
        if len(self._terminal_sessions) < 100:
            self._terminal_sessions.add(session_id)

    def session_closed(self, session_id: str) -> None:
        self._terminal_sessions.discard(session_id)

    def unknown(self, session_id: str) -> Caller:
        """For a session that Hermes has no row of."""
        return (UNIDENTIFIED if self._in_gateway else Caller())._replace(session_id=session_id)

    def caller(self, told: Mapping[str, Any]) -> Caller:
        """`told` is what Hermes 0.23 passes to a handler that asks."""
        session_id = str(told.get("session_id") or "")
        platform = _platform_name(told.get("platform"))
        source, store = _arrival.get() or (None, None)
        source = told["source"] if hasattr(told.get("source"), "chat_id") else source
        if platform in LOCAL_SOURCES or (source and _platform_name(source.platform) in LOCAL_SOURCES):
            return Caller(session_id=session_id)
        if source is not None:
            return Caller(
                _platform_name(source.platform) or UNIDENTIFIED.platform,
                str(source.user_id or ""),
                str(source.chat_id or ""),
                str(source.thread_id or ""),
                source.chat_type == "dm",
                session_id or _current_session(source, store),
            )
        if platform or self._in_gateway:
            return Caller(platform or UNIDENTIFIED.platform, private=False, session_id=session_id)
        if cli := runtime.interactive_cli(self._ctx):
            return Caller(session_id=str(cli.session_id))
        # The TUI may have several sessions open, and doesn't say which one called.
        only = len(self._terminal_sessions) == 1
        return Caller(session_id=session_id or (next(iter(self._terminal_sessions)) if only else ""))


def _platform_name(platform: object) -> str:
    return str(getattr(platform, "value", platform) or "")


def _current_session(source: Any, store: Any) -> str:
    if store is None:
        return ""
    from gateway.session import build_session_key

    if hasattr(store, "_generate_session_key"):  # it also knows which profile the chat belongs to
        key = store._generate_session_key(source)
    else:
        key = build_session_key(
            source,
            group_sessions_per_user=getattr(store.config, "group_sessions_per_user", True),
            thread_sessions_per_user=getattr(store.config, "thread_sessions_per_user", False),
        )
    return next((str(entry.session_id) for entry in store.list_sessions() if entry.session_key == key), "")
