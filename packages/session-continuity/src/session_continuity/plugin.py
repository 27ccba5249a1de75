"""What session-continuity registers with Hermes."""

from hermes_common.app.front_ends import register_commands
from hermes_common.app.host import Host
from hermes_common.hermes.context import PluginContext

from .commands import PLUGIN
from .hooks.turns import turn_ended, turn_started
from .info import INFO


def register(ctx: PluginContext) -> None:
    host = Host(ctx, INFO)
    register_commands(host, PLUGIN)
    host.on_turn(turn_started, turn_ended)
