"""What session-scribe registers with Hermes."""

from hermes_common.app.front_ends import register_commands
from hermes_common.app.host import Host
from hermes_common.hermes.context import PluginContext

from .commands import PLUGIN
from .hooks.live import LiveTitles
from .hooks.report import report_closed_session
from .info import INFO


def register(ctx: PluginContext) -> None:
    host = Host(ctx, INFO)
    register_commands(host, PLUGIN)
    host.offer_model_choice("Conversation titles and reports")
    live = LiveTitles(host)
    host.on_turn(live.turn_started, live.turn_ended)
    host.on_chat_command(live.command_seen)
    host.on_session_closed(report_closed_session)
