"""What session-scribe registers with Hermes."""

from typing import Any

from hermes_common.host.wiring import Host

from .commands import PLUGIN
from .live import LiveTitles


def register(ctx: Any) -> None:
    host = Host(ctx, PLUGIN)
    live = LiveTitles(host)
    host.offer_model_choice("Conversation titles and reports")
    host.on_turn(live.turn_started, live.turn_ended)
    host.on_chat_command(live.command_seen)
    host.on("on_session_finalize", live.session_closed)
