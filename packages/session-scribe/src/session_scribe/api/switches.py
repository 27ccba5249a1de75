"""Turning automatic titles on and off."""

from dataclasses import dataclass

from hermes_common.base.errors import UserError
from hermes_common.conversation.caller import Caller
from hermes_common.profile.profile import Profile

from ..settings import Settings
from ..storage import switches


@dataclass(frozen=True, kw_only=True)
class TitlingStatus:
    allowed_by_config: bool
    switched_on: bool = False
    refusals: tuple[switches.KeyRefusal, ...] = ()


def titling_status(profile: Profile[Settings], caller: Caller) -> TitlingStatus:
    if not profile.settings.auto_title:
        return TitlingStatus(allowed_by_config=False)
    return TitlingStatus(
        allowed_by_config=True,
        switched_on=switches.is_on(profile.store, caller.chat),
        refusals=tuple(switches.refusals(profile.store)),
    )


def switch_titling(profile: Profile[Settings], caller: Caller, *, on: bool) -> TitlingStatus:
    """For the caller's chat or, from a terminal, the profile. `on` also gives refused models another try."""
    if on:
        switches.forget_refusals(profile.store)
    if not (caller.is_owner or caller.chat_id):
        raise UserError(
            "Hermes doesn't say which chat this is. Run `hermes scribe on` or `off` in a terminal."
        )
    switches.set_switch(profile.store, caller.chat, on=on)
    return titling_status(profile, caller)
