"""Which of the machine's paths a person in a chat may name."""

import re
from pathlib import Path

from ..base.records import JsonObject, dig
from ..conversation.caller import Caller
from ..profile.profile import Profile
from ..profile.settings import S
from . import probes
from .identity import UNIDENTIFIED

_MACHINE_TOOLS = frozenset({"terminal", "read_file"})
# A webhook's route can have other tools than its platform, and we aren't told the route.
_TOOLS_UNKNOWN = (UNIDENTIFIED.platform, "webhook")


def may_reach(profile: Profile[S], caller: Caller, path: Path) -> bool:
    return caller.is_owner or _is_listed(profile, path) or _has_machine_tools(profile, caller.platform)


def _is_listed(profile: Profile[S], path: Path) -> bool:
    """A relative entry lists nothing: its meaning would change with where Hermes was started."""
    folders = [Path(text).expanduser() for text in profile.plugin.chat_folders(profile.settings)]
    return any(folder.is_absolute() and path.resolve().is_relative_to(folder.resolve()) for folder in folders)


def _has_machine_tools(profile: Profile[S], platform: str) -> bool:
    """False unless Hermes itself says so. With a remote terminal, its tools reach another machine."""
    if platform in _TOOLS_UNKNOWN or profile.has_remote_terminal or not probes.inside_hermes():
        return False
    try:
        given = probes.tools_in(probes.platform_toolsets(profile.config, platform))
        withheld = probes.tools_in(_disabled_toolsets(profile.config))
    except Exception as error:
        profile.report(error)
        return False
    return bool(_MACHINE_TOOLS & (given - withheld))


def _disabled_toolsets(config: JsonObject) -> list[str]:
    """Hermes takes a list, or a list written as text."""
    return re.findall(r"[\w*-]+", str(dig(config, "agent", "disabled_toolsets") or ""))
