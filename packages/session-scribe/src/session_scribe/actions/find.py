"""The session that a command is about."""

from hermes_common.caller import Caller
from hermes_common.commands.table import Call
from hermes_common.errors import UserError
from hermes_common.history import lookup
from hermes_common.history.database import History
from hermes_common.history.model import Session

from ..desk import Desk, Entry
from ..settings import Settings


def find(call: Call[Settings], desk: Desk) -> Entry:
    """The named session. With no name it is the calling one, or in a shell the last active."""
    text = (call.args.session or "").strip()
    with call.profile.history() as history:
        session = _unnamed(call, history) if text in ("", ".") else _named(text, call.caller, history, desk)
        if session is None:
            this = ", and `.` is this one" * bool(call.caller.session_id)
            raise UserError(
                f"No session matches {text!r}. `{call.place.prefix} list` shows recent ones{this}."
            )
        return desk.entry(history, session)


def actor(caller: Caller) -> str:
    """Whose previews and batches these are."""
    return f"{caller.person} {caller.chat}".strip()


def _named(text: str, caller: Caller, history: History, desk: Desk) -> Session | None:
    def visible(sessions: list[Session]) -> Session | None:
        return lookup.only([s for s in sessions if caller.may_see(s)], text)

    return (
        visible(history.select("id = ?", text))
        or visible(history.select("title = ?", text))
        or lookup.by_id(history, caller, text)
        or visible(history.select("title = ? COLLATE NOCASE", text))
        or visible([s for past in desk.ledger.once_titled(text) if (s := history.session(past))])
    )


def _unnamed(call: Call[Settings], history: History) -> Session:
    if call.place.in_chat and not call.caller.session_id:
        raise UserError(
            f"Hermes doesn't say which session this is. Give an id from `{call.place.prefix} list`."
        )
    if call.caller.session_id:
        session = history.session(call.caller.session_id)
    else:
        session = next((s for s in history.recent() if s.by_person), None)
    if session is None:
        raise UserError("There is no conversation yet. Talk to Hermes first, or name a session.")
    return session
