"""The five tools. Their schemas go with every request, so they are kept short."""

import json
from collections.abc import Mapping
from functools import partial
from typing import Any

from hermes_common.errors import describe
from hermes_common.host.wiring import Host

from .commands import PLUGIN
from .keywords import arguments
from .settings import Settings

TOOLSET = "hermes_continuation"

_TEXT, _SWITCH, _NUMBER = {"type": "string"}, {"type": "boolean"}, {"type": "integer"}
_LIST = {"type": "array", "items": _TEXT}
_COMMON: dict[str, Mapping[str, Any]] = {
    **dict.fromkeys(("repo_path", "goal", "next_task", "active_task"), _TEXT),
    "auto_task_state": _SWITCH,
    **dict.fromkeys(("verified", "failing", "not_run"), _LIST),
}
_DOCTOR = _COMMON | {"explicit_request": _SWITCH, "locale": _TEXT}
_TOOLS = {
    "create": (
        "Save this session's work for a new session. Needs no arguments.",
        _COMMON | {"output_dir": _TEXT} | dict.fromkeys(("completed", "known_issues", "do_not_touch"), _LIST),
    ),
    "resume": ("Read a handoff; the newest by default.", {"handoff_json": _TEXT, "markdown": _SWITCH}),
    "prepare": ("Preview a handoff.", _COMMON | {"locale": _TEXT}),
    "doctor": ("Is a handoff due?", _DOCTOR),
    "watch": (
        "Check handoff thresholds.",
        _DOCTOR | dict.fromkeys(("tool_calls", "elapsed_minutes", "dirty_threshold"), _NUMBER),
    ),
}
SCHEMAS = {
    verb: {
        "name": f"hermes_handoff_{verb}",
        "description": description,
        "parameters": {"type": "object", "properties": properties},
    }
    for verb, (description, properties) in _TOOLS.items()
}


def register(host: Host[Settings]) -> None:
    for verb, schema in SCHEMAS.items():
        host.ctx.register_tool(schema["name"], TOOLSET, schema, partial(handle, host, verb))


def handle(host: Host[Settings], verb: str, given: Any = None, session_id: str = "", **_: Any) -> str:
    from hermes_common.commands import dispatch

    try:
        command = next(command for command in PLUGIN.commands if command.name == verb)
        args = arguments(command, given if isinstance(given, Mapping) else {}, typed=False)
        args.by_agent = True
        caller = host.tool_caller(session_id or "")
        result = dispatch.run(PLUGIN, command, args, host.place(f"/{PLUGIN.slash}", caller))
        warnings = {"warnings": list(result.warnings)} if result.warnings else {}
        return dispatch.as_json({**result.data, **warnings}, indent=None)
    except Exception as error:
        return json.dumps({"success": False, "error": describe(error)})
