"""`mute` and `unmute`."""

from hermes_common.commands.table import Call, Result

from ..messages import line
from ..settings import Settings
from ..watch.state import Mutes
from .gather import language_of


def mute(call: Call[Settings]) -> Result:
    always = call.args.all or not call.caller.session_id
    lead = line("mute.all" if always else "mute.session", prefix=call.place.prefix).text(language_of(call))
    Mutes(call.profile.store).mute(call.caller, always=always)
    return Result({"success": True, "muted": "all" if always else "session"}, lead=lead)


def unmute(call: Call[Settings]) -> Result:
    lead = line("mute.off").text(language_of(call))
    Mutes(call.profile.store).unmute(call.caller)
    return Result({"success": True, "muted": None}, lead=lead)
