"""Connecting a plugin to Hermes so that none of its failures reach the host."""

import argparse
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, Generic

from .. import health
from ..caller import Caller
from ..commands.table import Place, Plugin
from ..config import S
from ..history.lookup import caller_of
from ..history.model import LOCAL_SOURCES
from ..profile import HOOK_PATIENCE, Profile
from . import runtime
from .background import Background
from .identity import Identity
from .model import HostModel
from .turns import OpenTurns, Turn

Event = Mapping[str, Any]


class Host(Generic[S]):
    """Making one registers the plugin's `hermes NAME` and `/NAME` commands."""

    def __init__(self, ctx: Any, plugin: Plugin[S]) -> None:
        self.ctx = ctx
        self.plugin = plugin
        self.turns = OpenTurns()
        self.model = HostModel(ctx, plugin.name.replace("-", "_"))
        self.background = Background()
        self._identity = Identity(ctx)
        self._on_command: Callable[[str], str | None] = lambda _: None
        ctx.register_cli_command(plugin.subcommand, plugin.summary, _take_all_arguments, self._subcommand)
        ctx.register_command(plugin.slash, self._slash, description=plugin.summary, args_hint="[command]")
        ctx.register_hook("pre_gateway_dispatch", self._message_arrived)
        ctx.register_hook("on_session_finalize", self._session_closed)

    def offer_model_choice(self, description: str) -> None:
        """List the plugin's calls in `hermes model`, where the user can give them a cheaper one."""
        if hasattr(self.ctx, "get_config"):  # arrived with `complete(task=...)`, in 0.20
            key = self.plugin.name.replace("-", "_")
            self.ctx.register_auxiliary_task(key, display_name=self.plugin.name, description=description)

    def on_turn(
        self,
        start: Callable[[Profile[S], Turn], str | None],
        end: Callable[[Profile[S], Turn], None],
    ) -> None:
        """`start` returns context for the model. `end` runs once the turn is stored."""

        def started(profile: Profile[S], event: Event) -> dict[str, str] | None:
            turn = self.turns.begin(str(profile.home), event, str(runtime.working_folder(self.ctx)))
            if turn.is_local and turn.starter == "person":
                self._identity.session_seen(turn.session_id)
            health.record_hook(profile.data)
            context = start(profile, turn) if turn.session_id else None
            return {"context": context} if context else None

        def ended(profile: Profile[S], event: Event) -> None:
            if (turn := self.turns.find(str(profile.home), event, close=True)) and turn.session_id:
                end(profile, turn)

        self.on("pre_llm_call", started)
        self.on("on_session_end", ended)

    def on(
        self,
        hook: str,
        handler: Callable[[Profile[S], Event], object],
        only_if: Callable[[], bool] = lambda: True,
    ) -> None:
        def callback(**event: Any) -> object:
            return self.guarded(lambda profile: handler(profile, event)) if only_if() else None

        self.ctx.register_hook(hook, callback)

    def on_chat_command(self, handler: Callable[[str], str | None]) -> None:
        """See each slash command on a messaging platform, before authorization. It may be rewritten."""
        self._on_command = handler

    def later(self, key: object, work: Callable[[Profile[S]], None]) -> None:
        def run() -> None:
            self.guarded(work, patient=True)

        self.background.start(key, run)

    def guarded(self, work: Callable[[Profile[S]], object], *, patient: bool = False) -> object:
        profile = None
        try:
            profile = Profile.active(self.plugin) if patient else Profile.active(self.plugin, HOOK_PATIENCE)
            for problem in profile.problems:
                profile.log_once(f"{problem.message} Using the default.")
            return work(profile)
        except Exception as error:
            with suppress(Exception):
                (profile or Profile(self.plugin, runtime.home(), {}, self.plugin.settings(), ())).report(
                    error
                )
            return None

    def place(self, prefix: str, caller: Caller) -> Place:
        """Where a slash command or a tool runs."""
        return Place(prefix, caller, runtime.working_folder(self.ctx), self.model, in_chat=True)

    def tool_caller(self, session_id: str) -> Caller:
        with Profile.active(self.plugin).history() as history:
            return caller_of(history, session_id) or self._identity.unknown(session_id)

    def _subcommand(self, arguments: argparse.Namespace) -> None:
        from ..commands.terminal import run

        raise SystemExit(run(self.plugin, arguments.plugin_arguments, self.model))

    async def _slash(
        self, text: str = "", session_id: Any = None, platform: Any = None, source: Any = None, **_: Any
    ) -> str:
        import asyncio

        from ..commands.chat import reply

        def place() -> Place:
            caller = self._identity.caller({"session_id": session_id, "platform": platform, "source": source})
            return self.place(f"/{self.plugin.slash}", caller)

        # In a thread, so that the gateway goes on serving other people.
        return await asyncio.to_thread(reply, self.plugin, text or "", place)

    def _message_arrived(self, event: Any = None, session_store: Any = None, **_: Any) -> object:
        with suppress(Exception):
            self._identity.message_arrived(event, session_store)
            if event.text.startswith("/") and (rewritten := self._on_command(event.text)):
                return {"action": "rewrite", "text": rewritten}
        return None

    def _session_closed(self, session_id: Any = "", platform: Any = "", reason: Any = "", **_: Any) -> None:
        self._identity.session_closed(session_id)
        # Hermes closes its model clients before `atexit` runs, so work in flight is awaited here.
        if reason == "shutdown" and platform in LOCAL_SOURCES:
            self.background.wait_before_exit()


def _take_all_arguments(parser: argparse.ArgumentParser) -> None:
    """Hermes' parser passes every word on, flags too, to the one that the standalone CLI uses."""
    parser.prefix_chars = "\0"
    parser.add_argument("plugin_arguments", nargs=argparse.REMAINDER)
