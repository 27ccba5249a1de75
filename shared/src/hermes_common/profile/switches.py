"""A plugin's `on` and `off`, for one chat or the whole profile.

The plugin's migrations make the table: `switches (chat TEXT PRIMARY KEY, enabled INTEGER NOT NULL)`.
"""

from dataclasses import dataclass

from ..base.errors import UserError
from ..base.store import Store
from ..conversation.caller import Caller
from .profile import Profile
from .settings import S


@dataclass(frozen=True)
class _Switch:
    chat: str  # "" for the whole profile
    enabled: bool


def is_on(store: Store, chat: str) -> bool:
    """A chat's own switch wins over the profile's."""
    found = store.select(_Switch, "switches", where="chat IN (?, '')", values=[chat], order="chat DESC")
    return found[0].enabled if found else True


def set_switch(profile: Profile[S], caller: Caller, *, on: bool) -> None:
    """For the caller's chat or, from a terminal, the profile."""
    if not (caller.is_owner or caller.chat_id):
        command = f"hermes {profile.plugin.subcommand}"
        raise UserError(f"Hermes doesn't say which chat this is. Run `{command} on` or `off` in a terminal.")
    profile.store.insert("switches", _Switch(caller.chat, on), replace=True)
