"""`retitle`: one session, or all untitled history."""

import threading
from itertools import islice

from hermes_common.commands.table import Call, Result
from hermes_common.errors import UserError
from hermes_common.history.lookup import conversations
from hermes_common.text import count

from ..batch import Asker
from ..desk import Desk, Entry
from ..proposals import Proposal, Proposals
from ..settings import Settings
from ..state import LiveState
from ..titles.clash import placeholder
from ..titles.ownership import Origin
from ..titles.propose import Suggestion, from_phrases
from .browse import UNTITLED
from .changes import Row, listing, row
from .find import actor, find


def retitle(call: Call[Settings]) -> Result:
    desk, args = Desk(call.profile), call.args
    if args.scan and args.session:
        raise UserError("Give either a session or --scan, not both.")
    if args.scan:
        with call.profile.history() as history:
            ids = [s.id for s in islice(conversations(history, call.caller, UNTITLED), args.limit)]
    else:
        ids = [_named(call, desk).session.id]
    asker, kind = Asker(call, needed=bool(ids)), "scan" if args.scan else "retitle"
    saved = Proposals(call.profile.store, actor(call.caller), kind)
    batch = None if args.dry_run or not ids else desk.ledger.open_batch(actor(call.caller), kind)
    previewed: set[str] = set()
    one_at_a_time = threading.Lock()

    def work(session_id: str) -> Row | None:
        entry = desk.read(session_id)
        if entry is None or not _may_replace(entry, named=not args.scan):
            return None
        turns, basis = desk.turns(entry.session), asker.basis(entry.title, entry.session.message_count)
        if kept := saved.get(session_id, basis):
            suggestion: Suggestion | None = Suggestion(kept.new or "", kept.origin)
        else:
            suggestion = asker.by_model(turns)
            if not suggestion and not (asker.model and entry.title):  # a bad reply doesn't cost the old title
                suggestion = from_phrases(turns)
            if not suggestion and not entry.title:
                suggestion = Suggestion(placeholder(desk.started(entry.session)), Origin.PLACEHOLDER)
        if suggestion is None:
            return None
        if args.dry_run:
            with one_at_a_time:
                title = desk.first_free(entry.session, suggestion.title, previewed) or suggestion.title
            saved.put(Proposal(session_id, basis, entry.session.title, title, suggestion.origin, ""))
            return row(session_id, entry.session.title, title)
        titles = desk.variants(entry.session, suggestion.title, turns)
        written = desk.write_first_free(entry, titles, suggestion.origin, batch)
        if kept:
            saved.drop(session_id)
        return row(session_id, entry.session.title, written) if written else None

    rows = sorted((r for _, r in asker.each(ids, work) if r), key=lambda r: r["id"], reverse=True)
    if asker.errors and not rows:
        raise UserError(f"{asker.errors[-1]} No title was changed; --no-model needs no model.")
    if not (args.scan or rows):
        raise UserError("That conversation has no subject yet, or was renamed just now. Try again later.")
    if batch:
        desk.ledger.close_batch(batch)
    if asker.model and rows and not asker.errors:
        LiveState(call.profile.store).forget_refusals()
    left = f" Unchanged: {len(ids) - len(rows)}." if len(rows) < len(ids) else ""
    if args.dry_run:
        closing = f"Would title {count(len(rows), 'session')}.{left} Run it without --dry-run to write."
    else:
        closing = f"Titled {count(len(rows), 'session')}.{left}" + (
            f" To go back: {call.place.prefix} undo" * bool(rows)
        )
    data = {"changes": rows, "applied": not args.dry_run, "unchanged": len(ids) - len(rows)}
    return Result(data, listing(rows, closing, in_chat=call.place.in_chat), warnings=asker.warnings())


def _named(call: Call[Settings], desk: Desk) -> Entry:
    if not call.args.session and not call.place.in_chat:
        raise UserError(
            f"Name a session from `{call.place.prefix} list`, or add --scan for all untitled ones."
        )
    entry = find(call, desk)
    if not _may_replace(entry, named=True):
        raise UserError(
            f"That title was set by a person or is reserved by Hermes, so it stays. See `{call.place.prefix} "
            f"suggest {entry.session.id}`, then use `rename`."
        )
    return entry


def _may_replace(entry: Entry, *, named: bool) -> bool:
    if not named:
        return entry.origin is Origin.NONE
    return entry.session.by_person and (entry.origin.replaceable or entry.origin is Origin.UNKNOWN)
