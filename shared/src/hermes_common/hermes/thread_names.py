"""Renaming a Telegram topic or Discord thread, through the gateway that runs in this process."""

import asyncio

from ..base.records import text_at
from ..conversation.messages import Session
from . import probes
from .context import PluginContext

_WAIT_SECONDS = 10


def rename_thread(ctx: PluginContext, plugin_name: str, session: Session, title: str) -> str:
    """Why the thread keeps its name, or "" once it is renamed. It blocks: call it from a thread."""
    set_title = probes.thread_title_setter(ctx)
    if set_title is None:
        return "renaming needs Hermes 0.20 or later"
    loop = probes.gateway_loop()
    if loop is None:
        return "no gateway runs in this process"
    request = set_title(session.source, session.chat_id, session.thread_id, title)
    answer = asyncio.run_coroutine_threadsafe(request, loop)
    try:
        result = answer.result(_WAIT_SECONDS)
    except TimeoutError:
        answer.cancel()
        return "the platform didn't answer in time"
    if result.get("ok"):
        return ""
    error = text_at(result, "error")
    if error == "capability_not_granted":
        return f"Hermes lacks your consent, which `hermes plugins enable {plugin_name}` asks for"
    # The error's detail is left out, as it may quote a request with the bot's token.
    return f"Hermes could not rename it ({error})"
