"""What session-continuity registers with Hermes."""

from typing import TYPE_CHECKING

from hermes_common.app.deletions import clear_deleted_sessions
from hermes_common.app.host import Host
from hermes_common.app.registration import register_commands
from hermes_common.hermes.context import PluginContext

from .hooks.turns import turn_ended, turn_started
from .info import INFO
from .settings import Settings
from .storage.session_data import SESSION_DATA

if TYPE_CHECKING:
    from fastapi import APIRouter

    from hermes_common.app.front_ends import FrontEnds


def register(ctx: PluginContext) -> None:
    host = Host(ctx, INFO)
    clear_deleted_sessions(host, SESSION_DATA)
    register_commands(host, _front_ends)
    host.on_turn(turn_started, turn_ended, looks_for_tools=True)


def dashboard_router() -> "APIRouter":
    """The bundle's `dashboard/plugin_api.py` calls this."""
    from hermes_common.app.dashboard_router import router

    from .commands import PLUGIN
    from .dashboard.routes import ROUTES

    return router(PLUGIN, ROUTES)


def _front_ends(host: Host[Settings]) -> "FrontEnds[Settings]":
    from hermes_common.app.front_ends import FrontEnds

    from .commands import PLUGIN

    return FrontEnds(host, PLUGIN)
