"""The routes' dataclasses as TypeScript, so that `tsc` finds a key that a page has wrong."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from importlib import import_module
from pathlib import Path
from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin, get_type_hints

from hermes_common import dashboard
from hermes_common.app.status import Health
from tests.support.plugins import PLUGINS

NOTICE = "// Generated from the routes by `nox -s docs`.\n"
SIMPLE = {
    str: "string",
    Path: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    NoneType: "null",
    object: "unknown",
}


class Declarations:
    def __init__(self):
        self._records = {}
        self._texts = []

    def __str__(self):
        return "\n".join([NOTICE, *self._texts])

    def add(self, name, members):
        lines = "".join(f"  {member};\n" for member in members)
        self._texts.append(f"export type {name} = {{\n{lines}}};\n")

    def name_of(self, kind, *, is_asked=False):
        """In what a route is asked, a field with a default may be left out."""
        origin = get_origin(kind)
        arguments = get_args(kind)
        if kind in SIMPLE:
            return SIMPLE[kind]
        if origin is Literal:
            return " | ".join(map(json.dumps, arguments))
        if origin in (Union, UnionType):
            return " | ".join(self.name_of(part, is_asked=is_asked) for part in arguments)
        if origin in (list, tuple, Sequence):
            return f"Array<{self.name_of(arguments[0], is_asked=is_asked)}>"
        if origin in (dict, Mapping):
            return f"Record<string, {self.name_of(arguments[1], is_asked=is_asked)}>"
        if is_dataclass(kind):
            self._declare(kind, is_asked)
            return kind.__name__
        if issubclass(kind, Enum):
            return " | ".join(json.dumps(member.value) for member in kind)
        raise TypeError(f"{kind} can't be sent to a page")

    def _declare(self, record, is_asked):
        if record.__name__ in self._records:
            assert self._records[record.__name__] is record, f"two records are called {record.__name__}"
            return
        self._records[record.__name__] = record
        kinds = get_type_hints(record)
        members = []
        for field in fields(record):
            mark = "?" if is_asked and field.default is not MISSING else ""
            members.append(f"{field.name}{mark}: {self.name_of(kinds[field.name], is_asked=is_asked)}")
        self.add(record.__name__, members)


def route_types(routes):
    declared = Declarations()
    for name, method in (("Reads", "GET"), ("Writes", "POST")):
        members = []
        for route in routes:
            if route.method == method:
                asked = declared.name_of(route.asked, is_asked=True)
                reply = declared.name_of(get_type_hints(route.handler)["return"])
                members.append(f'"{route.path}": {{ asked: {asked}; reply: {reply} }}')
        declared.add(name, members)
    return str(declared)


def page_types():
    """Each file's path, and its text."""
    health = Declarations()
    health.name_of(Health)
    files = {Path(dashboard.__file__).parent / "page" / "common" / "health.d.ts": str(health)}
    for plugin in PLUGINS:
        routes = import_module(f"{plugin.info.folder.name}.dashboard.routes").ROUTES
        files[plugin.info.folder / "dashboard" / "page" / "routes.d.ts"] = route_types(routes)
    return files
