"""Registering a plugin's commands with Hermes: `hermes NAME`, `/NAME` and the agent's tools."""

import argparse
import asyncio
from collections.abc import Callable
from functools import partial
from typing import Generic

from ..base.records import object_at
from ..commands import chat, tools
from ..commands.command import Place, Plugin, Tool
from ..commands.dispatch import Dispatcher
from ..conversation.caller import Caller
from ..hermes import runtime
from ..hermes.context import ChatSource
from ..hermes.identity import UNIDENTIFIED
from ..profile.settings import S
from ..sources.hermes.lookup import caller_of
from . import cli
from .host import Host

ChatReply = Callable[[Dispatcher[S], str], str]


def register_commands(host: Host[S], plugin: Plugin[S], chat_reply: ChatReply[S] = chat.reply) -> None:
    info = plugin.info
    front = _FrontEnds(host, plugin, chat_reply)
    host.ctx.register_cli_command(info.subcommand, info.summary, _take_all_arguments, front.subcommand)
    host.ctx.register_command(info.slash, front.slash, description=info.summary, args_hint="[command]")
    for tool in plugin.tools:
        host.ctx.register_tool(tool.name, host.task, tools.schema(tool), partial(front.tool, tool))


class _FrontEnds(Generic[S]):
    def __init__(self, host: Host[S], plugin: Plugin[S], chat_reply: ChatReply[S]) -> None:
        self._host = host
        self._plugin = plugin
        self._chat_reply = chat_reply

    def subcommand(self, arguments: argparse.Namespace) -> None:
        raise SystemExit(cli.run(self._plugin, arguments.plugin_arguments, self._host.model))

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
            caller = UNIDENTIFIED
            try:
                caller = self._host.identity.caller(str(session_id or ""), platform, source)
                return self._chat_reply(self._dispatcher(caller, by_agent=False), text or "")
            except Exception as error:
                return chat.failure("error", error, caller)

        # In a thread, so that the gateway goes on serving other people.
        return await asyncio.to_thread(reply)

    def tool(
        self, tool: Tool[S], /, arguments: object = None, session_id: str | None = None, **_: object
    ) -> str:
        try:
            with runtime.active_profile(self._plugin.info).history() as history:
                caller = caller_of(history, session_id or "") or self._host.identity.unknown(session_id or "")
            return tools.call(self._dispatcher(caller, by_agent=True), tool, object_at(arguments))
        except Exception as error:
            return tools.failure(error)

    def _dispatcher(self, caller: Caller, *, by_agent: bool) -> Dispatcher[S]:
        place = Place(
            prefix=f"/{self._plugin.info.slash}",
            caller=caller,
            cwd=runtime.working_folder(self._host.ctx),
            model=self._host.model,
            in_chat=True,
            by_agent=by_agent,
        )
        return Dispatcher(self._plugin, place, partial(runtime.active_profile, self._plugin.info))


def _take_all_arguments(parser: argparse.ArgumentParser) -> None:
    """Hermes' parser passes every word on, flags too, to the one that the standalone CLI uses."""
    parser.prefix_chars = "\0"
    parser.add_argument("plugin_arguments", nargs=argparse.REMAINDER)
