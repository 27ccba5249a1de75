"""What a person can choose: their time zone, and whether there are notes."""

import time
from dataclasses import dataclass
from datetime import tzinfo

from hermes_common.base.errors import UserError
from hermes_common.conversation.caller import Caller
from hermes_common.profile import switches
from hermes_common.profile.profile import Profile

from ..settings import Settings
from .presence import clock_of


@dataclass(frozen=True)
class ZoneChoice:
    own_name: str  # empty while the person follows Hermes' zone
    in_force: tzinfo | None


def zone(profile: Profile[Settings], caller: Caller) -> ZoneChoice:
    own = clock_of(profile, caller).recall().zone
    return ZoneChoice(own_name=str(own) if own else "", in_force=own or profile.zone)


def set_zone(profile: Profile[Settings], caller: Caller, typed: str) -> None:
    from zoneinfo import available_timezones

    from ..absence.zones import zone_meant

    zones = available_timezones()
    if not zones:
        raise UserError("This machine has no time zone data. Install the tzdata package beside Hermes.")
    clock_of(profile, caller).set_zone(zone_meant(typed, zones), time.time())


def clear_zone(profile: Profile[Settings], caller: Caller) -> None:
    clock_of(profile, caller).set_zone("", time.time())


def notes_are_on(profile: Profile[Settings], caller: Caller) -> bool:
    return switches.is_on(profile.store, caller.chat)


def switch_notes(profile: Profile[Settings], caller: Caller, *, on: bool) -> None:
    switches.set_switch(profile, caller, on=on)
