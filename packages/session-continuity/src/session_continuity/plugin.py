"""What session-continuity registers with Hermes."""

from typing import Any

from hermes_common.host.wiring import Host

from . import hooks
from .commands import PLUGIN


def register(ctx: Any) -> None:
    Host(ctx, PLUGIN).on_turn(hooks.turn_started, hooks.turn_ended)
