"""`timezone`, `on` and `off`, and what `status` says about the switch."""

import time
from dataclasses import dataclass

from hermes_common.base.clock import utc_offset
from hermes_common.base.records import JsonObject
from hermes_common.commands.command import Invocation, Result
from hermes_common.commands.options import NoOptions, free_text

from ..absence.dates import full_time
from ..api import preferences
from ..settings import Settings


@dataclass(frozen=True, kw_only=True)
class ZoneOptions:
    zone: str = free_text(
        "A zone, its city, an offset like UTC-6, or `clear` to follow Hermes' zone again.", value="ZONE"
    )


def timezone(call: Invocation[Settings], options: ZoneOptions) -> Result:
    """Show or set your own time zone."""
    from ..absence.zones import is_offset

    typed = options.zone.strip()
    if typed.casefold() == "clear":
        preferences.clear_zone(call.profile, call.caller)
    elif typed:
        preferences.set_zone(call.profile, call.caller, typed)
    choice = preferences.zone(call.profile, call.caller)
    now = full_time(time.time(), choice.in_force)
    if is_offset(choice.own_name):
        lead = (
            f"Your time zone is `{utc_offset(time.time(), choice.in_force)}`, where it is {now}. "
            "An offset doesn't follow daylight saving. If your clocks change, give a city instead."
        )
    elif choice.own_name:
        lead = f"Your time zone is `{choice.own_name}`, where it is {now}."
    else:
        example = f"{call.place.prefix} timezone Europe/Lisbon"
        lead = f"You follow Hermes' time zone, where it is {now}. To set your own: `{example}`"
    return Result({"timezone": choice.own_name or None, "local_time": now}, lead=lead)


def switch_on(call: Invocation[Settings], _: NoOptions) -> Result:
    """Turn the notes on, for this chat or profile."""
    return _switch(call, on=True)


def switch_off(call: Invocation[Settings], _: NoOptions) -> Result:
    """Turn the notes off, for this chat or profile."""
    return _switch(call, on=False)


def status_details(call: Invocation[Settings]) -> JsonObject:
    return {"notes": _in_words(call)}


def _switch(call: Invocation[Settings], *, on: bool) -> Result:
    preferences.switch_notes(call.profile, call.caller, on=on)
    scope = "this profile" if call.caller.is_owner else "this chat"
    words = _in_words(call)
    return Result({"notes": words}, lead=f"Notes for {scope}: {words}")


def _in_words(call: Invocation[Settings]) -> str:
    if not call.profile.settings.inject_into_prompt:
        return "off, because inject_into_prompt is false in the config"
    if not preferences.notes_are_on(call.profile, call.caller):
        return f"off, until `{call.place.prefix} on`"
    return "on"
