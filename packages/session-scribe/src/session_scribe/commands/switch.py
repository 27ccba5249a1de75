"""`on`, `off`, and what `status` says about them."""

from typing import TYPE_CHECKING

from hermes_common.base.records import JsonObject
from hermes_common.commands.command import Invocation, Result
from hermes_common.commands.options import NoOptions

from ..settings import Settings

if TYPE_CHECKING:
    from ..api.switches import TitlingStatus


def switch_on(call: Invocation[Settings], _: NoOptions) -> Result:
    """Turn automatic titles on, for this chat or profile."""
    return _switch(call, on=True)


def switch_off(call: Invocation[Settings], _: NoOptions) -> Result:
    """Turn automatic titles off, for this chat or profile."""
    return _switch(call, on=False)


def status_details(call: Invocation[Settings]) -> JsonObject:
    from ..api.switches import titling_status

    return {"automatic_titles": _in_words(titling_status(call.profile, call.caller), call)}


def _switch(call: Invocation[Settings], *, on: bool) -> Result:
    from ..api.switches import switch_titling

    words = _in_words(switch_titling(call.profile, call.caller, on=on), call)
    scope = "this profile" if call.caller.is_owner else "this chat"
    return Result({"automatic_titles": words}, lead=f"Automatic titles for {scope}: {words}")


def _in_words(status: "TitlingStatus", call: Invocation[Settings]) -> str:
    prefix = call.place.prefix
    if not status.allowed_by_config:
        return "off, because auto_title is false in the config"
    if not status.switched_on:
        return f"off, until `{prefix} on`"
    if status.refusals and not call.caller.is_owner:  # the refusal may have come in anyone's session
        return "on, but a model refused its key. `hermes scribe status` in a terminal says more."
    if status.refusals:
        models = ", ".join(refusal.model for refusal in status.refusals)
        return f"on, but without {models}. {status.refusals[0].reason} Then run `{prefix} on`."
    return "on"
