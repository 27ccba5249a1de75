"""`on`, `off`, and what `status` says about them."""

from hermes_common.commands.table import Call, Result
from hermes_common.errors import UserError

from ..settings import Settings
from ..state import LiveState


def on(call: Call[Settings]) -> Result:
    LiveState(call.profile.store).forget_refusals()
    return _switch(call, True)


def off(call: Call[Settings]) -> Result:
    return _switch(call, False)


def status_details(call: Call[Settings]) -> dict[str, str]:
    state, prefix = LiveState(call.profile.store), call.place.prefix
    if not call.profile.settings.auto_title:
        titling = "off, because auto_title is false in the config"
    elif not state.is_on(call.caller.chat):
        titling = f"off, until `{prefix} on`"
    elif refusals := state.refusals():
        titling = (
            f"on, but without {', '.join(refusals)}. {next(iter(refusals.values()))} Then run `{prefix} on`."
        )
    else:
        titling = "on"
    return {"automatic_titles": titling}


def _switch(call: Call[Settings], value: bool) -> Result:
    if not (call.caller.is_owner or call.caller.chat_id):
        raise UserError(
            "Hermes doesn't say which chat this is. Run `hermes scribe on` or `off` in a terminal."
        )
    LiveState(call.profile.store).switch(call.caller.chat, on=value)
    scope = "this profile" if call.caller.is_owner else "this chat"
    details = status_details(call)
    return Result(details, lead=f"Automatic titles for {scope}: {details['automatic_titles']}")
