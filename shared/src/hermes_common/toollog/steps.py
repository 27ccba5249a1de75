"""Each tool call, joined with its result."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ..history.model import Message, ToolCall
from . import shell

_DECODER = json.JSONDecoder()
_ESCAPES = {"n": "\n", "t": "\t", "r": "", '"': '"', "\\": "\\"}


class Step(NamedTuple):
    tool: str
    arguments: Mapping[str, Any]
    result: Mapping[str, Any]  # empty if the call never returned
    at: float
    # For the terminal tool: each command with the folder that it ran in.
    commands: tuple[tuple[shell.Command, str], ...] = ()
    cwd: str = ""

    def argument(self, name: str) -> str:
        value = self.arguments.get(name)
        return value if isinstance(value, str) else ""

    @property
    def output(self) -> str:
        return str(self.result.get("output") or "")

    @property
    def exit_code(self) -> int | None:
        code = self.result.get("exit_code")
        if isinstance(code, str) and re.fullmatch(r" *-?\d{1,10} *", code):
            return int(code)
        return code if isinstance(code, int) else None

    @property
    def failed(self) -> bool:
        refused = self.result.get("success") is False or self.result.get("error")
        return bool(not self.result or refused or self.exit_code)


def read_steps(messages: Iterable[Message], cwd: str = "") -> list[Step]:
    """`cwd` is where the session began. As in Hermes' terminal, a `cd` lasts."""
    calls: list[tuple[ToolCall, float]] = []
    waiting: dict[str, list[int]] = {}  # some providers reuse an id on every turn
    results: dict[int, Message] = {}
    for message in messages:
        if message.calls:
            waiting = {}
        for call in message.calls:
            waiting.setdefault(call.id, []).append(len(calls))
            calls.append((call, message.at))
        if message.kind == "tool" and waiting.get(message.call_id):
            results[waiting[message.call_id].pop(0)] = message
    steps = []
    for number, (call, at) in enumerate(calls):
        reply, commands, start = results.get(number), [], cwd
        line, workdir = call.arguments.get("command"), call.arguments.get("workdir")
        if call.name == "terminal" and isinstance(line, str):
            here = resolve(workdir, cwd) if isinstance(workdir, str) and workdir else cwd
            for command in shell.parse(line):
                commands.append((command, here))
                if command.program in ("cd", "pushd") and command.operands:
                    here = resolve(command.operands[0], here)
            cwd = cwd if workdir or line.lstrip().startswith("(") else here
        result = read_result(reply.text) if reply else {}
        steps.append(
            Step(call.name, call.arguments, result, reply.at if reply else at, tuple(commands), start)
        )
    return steps


def resolve(path: str, cwd: str) -> str:
    """By its text alone: the file may be gone, or on another machine."""
    if path.startswith("~") and "\0" not in path:
        path = os.path.expanduser(path)  # noqa: PTH111 - Path.expanduser raises for an unknown user
    return os.path.normpath(os.path.join(cwd, path))  # noqa: PTH118


def read_result(text: str) -> dict[str, Any]:
    """A tool's result, which may be JSON, JSON with text after it, JSON cut short, or plain text."""
    try:
        value = _DECODER.raw_decode(text)[0]
    except (ValueError, RecursionError):
        value = None
    if isinstance(value, dict):
        return value or {"output": ""}
    if not text.startswith("{"):
        return {"output": text, "error": text if re.match(r"Error\b|\[Tool execution", text) else None}
    result: dict[str, Any] = {"output": re.sub(r"\\(.)", lambda m: _ESCAPES.get(m[1], m[0]), text)}
    if code := re.search(r'(?<!\\)"exit_code": ?(-?\d+)[,}]', text):
        result["exit_code"] = code[1]
    if re.match(r'\{"(?:success": ?false|error": ?")', text):
        result["success"] = False
    return result
