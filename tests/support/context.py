"""Drives a plugin's hooks in Hermes' order, to test decisions quickly. `tests/host` proves the wiring."""

import asyncio
import io
import json
import time
from contextlib import redirect_stdout
from importlib import import_module
from itertools import count
from types import SimpleNamespace
from unittest.mock import patch

from hermes_common.host import wiring

from .history import agent, user
from .terminal import Model


class Context:
    def __init__(self, plugin, db, model=None, interactive=False):
        self.db, self.model = db, model or Model()
        self.hooks, self.tools, self.notices, self._turns = {}, {}, [], count(1)
        cli = SimpleNamespace(session_id="")
        self._manager = SimpleNamespace(_cli_ref=cli if interactive else None)
        with patch.object(wiring, "HostModel", lambda *_: self.model):
            import_module(f"{plugin.package}.plugin").register(self)

    def register_hook(self, name, callback):
        self.hooks.setdefault(name, []).append(callback)

    def register_command(self, name, handler, **_):
        self._slash, self.host = handler, handler.__self__

    def register_cli_command(self, *_):
        pass

    def register_tool(self, name, toolset, schema, handler):
        self.tools[name] = handler

    def fire(self, hook, **event):
        return [result for callback in self.hooks.get(hook, ()) if (result := callback(**event))]

    def turn(self, session_id, text, *work, platform="cli", sender="", model="m", wait=True, **columns):
        """A whole turn. Returns the context that the model got; `reply` is what the person got."""
        if not self.db.sql("SELECT 1 FROM sessions WHERE id = ?", session_id):
            ids = {"user_id": sender, "chat_id": f"dm-{sender}", "chat_type": "dm"} if sender else {}
            self.db.add(session_id, at=time.time(), source=platform, **ids | columns)
        if self._manager._cli_ref:
            self._manager._cli_ref.session_id = session_id
        first = not self.db.sql("SELECT 1 FROM messages WHERE session_id = ?", session_id)
        event = {"session_id": session_id, "platform": platform, "model": model}
        turn = event | {"turn_id": f"turn-{next(self._turns)}"}
        added = self.fire("pre_llm_call", user_message=text, is_first_turn=first, sender_id=sender, **turn)
        self.db.append(session_id, user(text if isinstance(text, str) else "\0json:" + json.dumps(text)))
        rows = [item() or [] if callable(item) else item for item in work]
        self.db.append(session_id, *rows, agent("Understood."), step=0)
        with redirect_stdout(io.StringIO()) as screen:
            changed = self.fire("transform_llm_output", response_text="Understood.", **event)
        self.reply = changed[0] if changed else "Understood."
        self.notices += filter(None, [screen.getvalue()])
        self.fire("post_llm_call", assistant_response=self.reply, **turn)
        self.fire("on_session_end", **turn)
        if wait:
            self.settle()
        return "\n\n".join(result["context"] for result in added)

    def settle(self):
        while threads := list(self.host.background._threads.values()):
            threads[0].join()

    def slash(self, text, session_id="", sender="", group="", platform="telegram"):
        """With a sender, as Hermes 0.23 tells a handler who called."""
        source = SimpleNamespace(
            platform=platform,
            user_id=sender,
            chat_id=group or f"dm-{sender}",
            thread_id=None,
            chat_type="group" if group else "dm",
        )
        return asyncio.run(self._slash(text, session_id=session_id, source=source if sender else None))

    def tool(self, name, session_id="", **arguments):
        return json.loads(self.tools[name](arguments, session_id=session_id, task_id="task"))
