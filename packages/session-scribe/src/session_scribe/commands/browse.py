"""`list`, `missing` and `show`."""

from dataclasses import dataclass

from hermes_common.base.clock import stamp
from hermes_common.base.errors import UserError
from hermes_common.base.records import to_json
from hermes_common.base.text import table
from hermes_common.commands.command import Invocation, Result
from hermes_common.commands.options import argument

from ..settings import Settings
from .arguments import SessionOptions, session_id_for
from .filters import FilterOptions, filter_of
from .listing import NO_TITLE


@dataclass(frozen=True, kw_only=True)
class CountOptions(FilterOptions):
    count: int = argument(20, "How many to show.", value="N")


def list_titled(call: Invocation[Settings], options: CountOptions) -> Result:
    """List recent sessions that have a title."""
    from ..api.sessions import list_sessions

    only = filter_of(call, options)
    sessions = list_sessions(call.profile, call.caller, titled=True, limit=_how_many(options), only=only)
    rows = [
        (session.id, stamp(session.started_at, call.zone), session.origin, session.title or "")
        for session in sessions
    ]
    text = table([("Session", "Started", "Origin", "Title"), *rows])
    nothing = "No titled session fits that filter." if options.is_filtered else "No session has a title yet."
    return Result({"sessions": sessions}, text if sessions else nothing)


def list_missing(call: Invocation[Settings], options: CountOptions) -> Result:
    """List sessions with no title."""
    from ..api.sessions import list_sessions

    only = filter_of(call, options)
    sessions = list_sessions(call.profile, call.caller, titled=False, limit=_how_many(options), only=only)
    rows = [
        (session.id, stamp(session.started_at, call.zone), session.source, str(session.message_count))
        for session in sessions
    ]
    text = table([("Session", "Started", "Source", "Messages"), *rows])
    text += f"\n\nTitle them with: {call.place.prefix} retitle --scan"
    nothing = "No session lacks a title."
    if options.is_filtered:
        text += ", with the same filter"
        nothing = "No untitled session fits that filter."
    return Result({"sessions": sessions}, text if sessions else nothing)


def _how_many(options: CountOptions) -> int:
    if options.count < 1:
        raise UserError("N has to be 1 or more.")
    return options.count


def show(call: Invocation[Settings], options: SessionOptions) -> Result:
    """Show a session's title, who set it, and its past titles."""
    from ..api.sessions import title_history

    found = title_history(call.profile, call.caller, session_id_for(call, options.session))
    session = found.session
    rows = [
        ("Session", session.id),
        ("Title", session.title or NO_TITLE),
        ("Origin", session.origin),
        ("Started", f"{stamp(session.started_at, call.zone)} ({session.source})"),
    ]
    rows += [("Earlier", f"{past.title} ({past.origin})") for past in found.past_titles]
    return Result({**to_json(session), "past_titles": found.past_titles}, table(rows))
