"""What hermes-continuation registers with Hermes."""

from typing import Any

from hermes_common.host.wiring import Host

from . import background, tools
from .commands import PLUGIN
from .keywords import rewrite_handoff
from .watch.live import LiveWatch


def register(ctx: Any) -> None:
    host = Host(ctx, PLUGIN)
    watch = LiveWatch(host)
    host.offer_model_choice("Handoff summaries")
    host.on_turn(background.for_turn, watch.turn_ended)
    host.on("transform_llm_output", watch.reply_ready)
    host.on("post_llm_call", watch.reply_final, only_if=watch.has_offer)
    host.on_chat_command(rewrite_handoff)
    tools.register(host)
