"""Registering `hermes NAME` and `/NAME`. Their code is imported when one of them runs."""

import argparse
import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING, Generic

from ..hermes.context import ChatSource
from ..profile.settings import S
from .host import Host

if TYPE_CHECKING:
    from .front_ends import FrontEnds


def register_commands(host: Host[S], load: Callable[[Host[S]], "FrontEnds[S]"]) -> None:
    """`load` imports the plugin's commands."""
    info = host.plugin
    handlers = _Handlers(host, load)
    host.ctx.register_cli_command(info.subcommand, info.summary, _take_all_arguments, handlers.subcommand)
    host.ctx.register_command(info.slash, handlers.slash, description=info.summary, args_hint="[command]")


class _Handlers(Generic[S]):
    def __init__(self, host: Host[S], load: Callable[[Host[S]], "FrontEnds[S]"]) -> None:
        self._host = host
        self._load = load

    def subcommand(self, arguments: argparse.Namespace) -> None:
        raise SystemExit(self._load(self._host).subcommand(arguments.plugin_arguments))

    async def slash(
        self,
        text: str = "",
        session_id: str | None = None,
        platform: object = None,
        source: ChatSource | None = None,
        **_: object,
    ) -> str:
        """Never raises: Hermes would answer "Unknown command"."""

        def reply() -> str:
            try:
                front = self._load(self._host)
            except ImportError:
                return (
                    f"error: The files of {self._host.plugin.name} were removed or replaced. Restart Hermes."
                )
            return front.slash(text or "", str(session_id or ""), platform, source)

        # In a thread, so that the gateway goes on serving other people.
        return await asyncio.to_thread(reply)


def _take_all_arguments(parser: argparse.ArgumentParser) -> None:
    """Hermes' parser passes every word on, flags too, to the one that the standalone CLI uses."""
    parser.prefix_chars = "\0"
    parser.add_argument("plugin_arguments", nargs=argparse.REMAINDER)
