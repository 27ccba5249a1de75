"""Hermes' interactive front ends: the streaming CLI on a terminal, and the TUI's back end."""

import json
import os
import re
import subprocess
import threading
import time
from contextlib import ExitStack, suppress
from itertools import count

import yaml

from .hermes import wait_for

SHOWN_CHARACTERS = 4000
# Hermes 0.22 takes an Enter within 50 ms of the last key for a pasted line break.
SECONDS_BEFORE_ENTER = 0.2
# A build of 0.22 with no catalogue prints message keys. These are the messages that tests wait for.
ENGLISH = {"cli": {"session": {"new_session": "New session", "undo_remaining": "{count} remaining"}}}


class Cli:
    def __init__(self, hermes):
        import pty
        import termios

        (hermes.home / "locales").mkdir(exist_ok=True)
        (hermes.home / "locales" / "en.yaml").write_text(yaml.safe_dump(ENGLISH))
        self._terminal, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (50, 200))
        self._received = b""
        self.process = subprocess.Popen(
            [hermes.program, "chat"],
            env=hermes.env | {"PROMPT_TOOLKIT_NO_CPR": "1"},
            cwd=hermes.project,
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            start_new_session=True,
        )
        os.close(theirs)
        threading.Thread(target=self._read, daemon=True).start()

    def __enter__(self):
        with ExitStack() as on_failure:  # left running with no terminal, Hermes spins for ever
            on_failure.callback(self.process.kill)
            self._wait_for(lambda: "❯" in self.text, "the prompt")
            on_failure.pop_all()
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    @property
    def text(self):
        return re.sub(r"\x1b\[[0-9;?]*[ ]?[A-Za-z]", "", self._received.decode("utf-8", "replace"))

    def type(self, line, until):
        """Type a line, and wait for some text and then for the idle prompt."""
        start = len(self.text)
        os.write(self._terminal, line.encode())
        self._wait_for(lambda: line.split()[-1] in self.text[start:], f"the echo of {line!r}")
        time.sleep(SECONDS_BEFORE_ENTER)
        os.write(self._terminal, b"\r")
        idle = re.compile(re.escape(until) + r".*\n❯", re.DOTALL)
        self._wait_for(lambda: idle.search(self.text, start), f"{until!r} after {line!r}")
        return self.text[start:]

    def _wait_for(self, condition, what):
        try:
            wait_for(condition, what)
        except AssertionError as timeout:
            raise AssertionError(f"{timeout}. The screen ends:\n{self.text[-SHOWN_CHARACTERS:]}") from None

    def _read(self):
        with suppress(OSError):
            while data := os.read(self._terminal, 65536):
                self._received += data
        os.close(self._terminal)


class Tui:
    """Speaks the JSON-RPC that the TUI's screen speaks."""

    def __init__(self, hermes):
        self._ids, self._received = count(1), []
        self.process = subprocess.Popen(
            [hermes.python, "-m", "tui_gateway.entry"],
            env=hermes.env,
            cwd=hermes.project,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
        )
        threading.Thread(
            target=lambda: self._received.extend(map(json.loads, self.process.stdout)), daemon=True
        ).start()

    def __enter__(self):
        self.session = self.call("session.create")["session_id"]
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def call(self, method, **parameters):
        number = next(self._ids)
        request = {"jsonrpc": "2.0", "id": number, "method": method, "params": parameters}
        print(json.dumps(request), file=self.process.stdin, flush=True)
        (reply,) = wait_for(lambda: [m for m in self._received if m.get("id") == number], method)
        assert "result" in reply, reply
        return reply["result"]

    def say(self, text):
        """The reply as the screen finally shows it, with any system lines."""
        start = len(self._received)

        def events(kind):
            return [m["params"] for m in self._received[start:] if m.get("params", {}).get("type") == kind]

        self.call("prompt.submit", session_id=self.session, text=text)
        reply = wait_for(lambda: events("message.complete"), "a reply")[0]["payload"]["text"]
        wait_for(
            lambda: any(e["payload"].get("running") is False for e in events("session.info")),
            "the turn's end",
        )
        return "\n".join([reply, *(event["payload"]["text"] for event in events("review.summary"))])

    def slash(self, command):
        return self.call("slash.exec", session_id=self.session, command=command)["output"]
