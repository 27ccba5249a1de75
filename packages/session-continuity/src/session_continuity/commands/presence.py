"""`check`, `record` and `reset`."""

from hermes_common.base.clock import duration, stamp
from hermes_common.base.records import to_json
from hermes_common.base.text import table
from hermes_common.commands.command import Invocation, Result
from hermes_common.commands.options import NoOptions

from ..api import presence
from ..settings import Settings


def check(call: Invocation[Settings], _: NoOptions) -> Result:
    """Show how long you have been away, and the last note. Looking is not activity."""
    found = presence.check(call.profile, call.caller)
    zone = presence.zone_of(call.profile, call.caller)
    last_spoke = "never"
    if found.last_here_at:
        age = duration(found.checked_at - found.last_here_at)
        last_spoke = f"{stamp(found.last_here_at, zone)}, {age} ago"
    is_private = call.caller.private
    rows = [
        ("Now", found.status.status_label),
        ("Last spoke" if is_private else "Last in this session", last_spoke),
        ("Greeting", found.status.suggested_greeting),
        ("Last note", (found.last_note or "none") if is_private else "not shown in a group"),
    ]
    return Result({**to_json(found.status), "last_note": found.last_note}, table(rows))


def record(call: Invocation[Settings], _: NoOptions) -> Result:
    """Record a message from you now."""
    at = presence.record_message(call.profile, call.caller).message_at
    zone = presence.zone_of(call.profile, call.caller)
    return Result({"recorded_ts": at}, lead=f"Recorded activity at {stamp(at, zone)}.")


def reset(call: Invocation[Settings], _: NoOptions) -> Result:
    """Forget when you last spoke, so that the next check is fresh."""
    presence.reset(call.profile, call.caller)
    return Result({"reset": True}, lead="Reset. The next check is fresh.")
