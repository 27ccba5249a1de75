"""The part of a bundle that the dashboard reads. It serves nothing from outside `dashboard/`."""

import json
from pathlib import Path

from ..profile.profile import PluginInfo
from ..profile.settings import S

FOLDER = "dashboard"
MANIFEST = f"{FOLDER}/manifest.json"
ROUTES = f"{FOLDER}/plugin_api.py"

_COMMON_FOLDER = Path(__file__).parent.parent / "dashboard"
_SERVED = (".js", ".css")


def _page_files(info: PluginInfo[S]) -> dict[str, bytes]:
    """The plugin's scripts and styles, with hermes-common's among them."""
    files = {}
    for folder in (info.folder / "dashboard" / "page", _COMMON_FOLDER / "page"):
        for path in sorted(folder.rglob("*")):
            if path.suffix in _SERVED:
                files[path.relative_to(folder).as_posix()] = path.read_bytes()
    return files


def tab_files(info: PluginInfo[S], lib: str) -> dict[str, bytes]:
    """The page is in a folder named as the code's is, so a running dashboard keeps a pair that match."""
    if info.tab is None:
        return {}
    manifest = {
        "name": info.name,
        "label": info.tab.label,
        "description": info.summary,
        "icon": info.tab.icon,
        "version": info.version,
        "tab": {"path": f"/{info.tab.label.lower()}", "position": "after:sessions"},
        "entry": f"{lib}/common/entry.js",
        "css": f"{lib}/tab.css",
        "api": Path(ROUTES).name,
    }
    routes = (_COMMON_FOLDER / "plugin_api.py.txt").read_bytes()
    return {
        **{f"{FOLDER}/{lib}/{name}": content for name, content in _page_files(info).items()},
        ROUTES: routes.replace(b"@PACKAGE@", info.folder.name.encode()),
        MANIFEST: json.dumps(manifest, indent=2).encode() + b"\n",
    }
