"""Showing a line apart from the reply on Hermes 0.22, which has no public way to.

`hermes send` won't do, since it stores the text in the chat's session.
"""

import asyncio
import sys
from collections.abc import Callable
from typing import Any

# Takes the text, and what to call if the person didn't get it.
Aside = Callable[[str, Callable[[], None]], None]


def chat_message(gateway: Any, session_id: str) -> Aside | None:
    """A message of its own in the session's chat, once the reply has gone out."""
    if not hasattr(gateway, "_delivery_adapter_for"):
        return None
    entry = gateway.session_store.lookup_by_session_id(session_id)
    adapter = gateway._delivery_adapter_for(entry.origin) if entry and entry.origin else None
    if adapter is None:
        return None

    def show(text: str, on_lost: Callable[[], None]) -> None:
        async def deliver() -> None:
            sent = False
            try:
                thread = gateway._thread_metadata_for_source(entry.origin)
                sent = (await adapter.send(entry.origin.chat_id, text, metadata=thread)).success
            finally:
                if not sent:
                    await asyncio.to_thread(on_lost)

        # The adapter runs only the callbacks that name the run which is ending.
        run = adapter._active_sessions.get(entry.session_key)
        generation = getattr(run, "_hermes_run_generation", None)
        adapter.register_post_delivery_callback(entry.session_key, deliver, generation=generation)

    return show


def screen_line() -> Aside | None:
    """A system line in the TUI or Desktop, by the event that Hermes uses for its own review's summary."""
    emit = getattr(sys.modules.get("tui_gateway.server"), "_emit", None)
    if emit is None:
        return None
    from gateway.session_context import get_session_env

    screen = get_session_env("HERMES_UI_SESSION_ID", "")

    def show(text: str, on_lost: Callable[[], None]) -> None:
        if emit("review.summary", screen, {"text": text}) is False:
            on_lost()

    return show if screen else None
