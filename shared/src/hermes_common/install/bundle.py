"""What goes in a bundle.

    plugin.yaml, bundle.json   for Hermes, and to mark the folder as ours
    __init__.py                one import, which names the current code folder
    lib_DIGEST/                the package, beside a private copy of hermes-common

An upgrade adds a code folder and then replaces `__init__.py`. That one rename is the whole switch,
and a Hermes that is already running keeps the code that it started with.
"""

import json
import re
from pathlib import Path
from typing import Any

from ..commands.table import Plugin
from ..config import rules

MARKER = "bundle.json"
ENTRY = "__init__.py"
CODE_PREFIX = "lib_"

_COMMON_FOLDER = Path(__file__).parent.parent
_TYPES = {bool: "bool", int: "int", float: "float", str: "str", tuple: "list"}


def bundle_files(plugin: Plugin[Any]) -> dict[str, bytes]:
    """Relative path to content, in a safe order to write them: the entry comes after its code."""
    from hashlib import sha256

    code = {ENTRY: b""}
    for folder in (plugin.folder, _COMMON_FOLDER):
        for path in sorted(folder.rglob("*")):
            name = path.relative_to(folder.parent)
            if path.suffix in (".py", ".json", ".md") and not path.name.startswith("."):
                code[name.as_posix()] = _relocated(path.read_bytes(), depth=len(name.parts))
    lib = CODE_PREFIX + sha256(repr(code).encode()).hexdigest()[:10]
    entry = f'from .{lib}.{plugin.folder.name}.plugin import register\n\n__all__ = ["register"]\n'
    return {
        **{f"{lib}/{name}": content for name, content in code.items()},
        ENTRY: entry.encode(),
        "plugin.yaml": manifest(plugin).encode(),
        MARKER: json.dumps({"name": plugin.name, "version": plugin.version}).encode() + b"\n",
    }


def installed_version(folder: Path) -> str | None:
    """None unless `folder` is one of our bundles."""
    try:
        marker = json.loads((folder / MARKER).read_bytes())
        return str(marker["version"]) if marker["name"] == folder.name else None
    except (OSError, ValueError, LookupError, TypeError):
        return None


def manifest(plugin: Plugin[Any]) -> str:
    """`plugin.yaml`. Its values are JSON, which is also YAML, so no YAML library is needed."""
    head = {
        "name": plugin.name,
        "version": plugin.version,
        "description": plugin.summary,
        "license": "MIT",
        "kind": "standalone",
        "provides_hooks": plugin.hooks,
        "provides_tools": plugin.tools,
    }
    lines = ["# Generated from the plugin's command table and settings by `nox -s docs`."]
    lines += [f"{key}: {json.dumps(value)}" for key, value in head.items()]
    lines.append("config_schema:")
    for key, rule in rules(plugin.settings).items():
        lines += [
            f"  {key}:",
            f"    type: {_TYPES[type(rule.default)]}",
            f"    default: {json.dumps(rule.default)}",
            f"    description: {json.dumps(f'{rule.help} Allowed: {rule.allowed}.')}",
        ]
    return "\n".join(lines) + "\n"


def _relocated(source: bytes, depth: int) -> bytes:
    return re.sub(rb"(?m)^(\s*from )(?=hermes_common\b)", rb"\1" + b"." * depth, source)
