"""Turning automatic titles on and off."""

from dataclasses import dataclass

from hermes_common.conversation.caller import Caller
from hermes_common.profile.profile import Profile
from hermes_common.profile.switches import is_on, set_switch

from ..settings import Settings
from ..storage.refusals import KeyRefusal, forget_refusals, refusals


@dataclass(frozen=True, kw_only=True)
class TitlingStatus:
    allowed_by_config: bool
    switched_on: bool = False
    refusals: tuple[KeyRefusal, ...] = ()


def titling_status(profile: Profile[Settings], caller: Caller) -> TitlingStatus:
    if not profile.settings.auto_title:
        return TitlingStatus(allowed_by_config=False)
    return TitlingStatus(
        allowed_by_config=True,
        switched_on=is_on(profile.store, caller.chat),
        refusals=tuple(refusals(profile.store)),
    )


def switch_titling(profile: Profile[Settings], caller: Caller, *, on: bool) -> TitlingStatus:
    """For the caller's chat or, from a terminal, the profile. `on` also gives refused models another try."""
    if on:
        forget_refusals(profile.store)
    set_switch(profile, caller, on=on)
    return titling_status(profile, caller)
