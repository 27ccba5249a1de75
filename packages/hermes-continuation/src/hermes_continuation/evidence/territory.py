"""Whether a change can bear on the project's checks. In doubt, it can."""

import re
from dataclasses import dataclass

from hermes_common.conversation.paths import is_from_home

# No check depends on these: caches, an agent's plans, and notes or logs at the top of the temporary folder.
_SCRATCH = re.compile(
    r"(?:__pycache__|\.\w+_cache|\.pyc)$|/\.hermes/(?:plans|handoffs)/|^/tmp/[^/]+\.(?:txt|md|log|out|diff|patch)$"
)
_AGENT_HOME = re.compile(r"(?P<parent>.*?)/\.(?:claude|codex|pi|hermes)(?=/)")
# Two paths that share no more than this have nothing to do with each other.
_COMMON_GROUND = re.compile(r"(?:\w:)?(?:/(?:home|Users)(?:/[^/]+)?|/root|(?:/private)?(?:/tmp|/var)?)")
_HOME = re.compile(r"(?:\w:)?(?:/(?:home|Users)/[^/]+|/root)(?=/|$)")
_UNKNOWN_HOME = "/home/~"
_ABSOLUTE = re.compile(r"(?:\w:)?/")


@dataclass(frozen=True)
class Territory:
    folders: frozenset[str]  # where the session began, and where its checks ran

    def holds_file(self, path: str) -> bool:
        path = self._placed(path)
        if _SCRATCH.search(path):
            return False
        if not _ABSOLUTE.match(path):
            return True
        folders = self._known_folders()
        home = _AGENT_HOME.match(path)
        if home and not any(_is_within(folder, home[0]) for folder in folders):
            return home["parent"] in folders and not _COMMON_GROUND.fullmatch(home["parent"])
        return not folders or any(_is_within(path, folder) or _are_near(path, folder) for folder in folders)

    def holds_repository(self, path: str) -> bool:
        """For the folder that a git command ran in."""
        path = self._placed(path)
        folders = self._known_folders()
        if not (folders and _ABSOLUTE.match(path)) or "$" in path:
            return True
        return any(_is_within(path, folder) or _is_within(folder, path) for folder in folders)

    def _known_folders(self) -> list[str]:
        return [folder for folder in map(self._placed, self.folders) if _ABSOLUTE.match(folder)]

    def _placed(self, path: str) -> str:
        """A `~` that was left as written is taken for the home that the session worked in."""
        if not is_from_home(path):
            return _with_slashes(path)
        homes = [found[0] for folder in self.folders if (found := _HOME.match(_with_slashes(folder)))]
        return min(homes, default=_UNKNOWN_HOME) + _with_slashes(path.removeprefix("~"))


def _with_slashes(path: str) -> str:
    return path.replace("\\", "/")


def _is_within(path: str, folder: str) -> bool:
    return f"{path}/".startswith(folder.rstrip("/") + "/")


def _are_near(path: str, folder: str) -> bool:
    """They may be parts of one project, as `/app/web` and `/app/lib` are."""
    shared = []
    for own, other in zip(path.split("/"), folder.split("/"), strict=False):
        if own != other:
            break
        shared.append(own)
    return not _COMMON_GROUND.fullmatch("/".join(shared))
