"""`rename` and `undo`."""

from hermes_common.commands.table import Call, Result
from hermes_common.errors import UserError
from hermes_common.text import count, one_line

from ..desk import Desk
from ..settings import Settings
from ..titles.ownership import Change, Origin, applied
from ..titles.reply import MAX_LENGTH
from .changes import Row, listing, row
from .find import actor, find


def rename(call: Call[Settings]) -> Result:
    desk, title = Desk(call.profile), one_line(call.args.title)
    if not call.args.session or not title:
        raise UserError(
            f"Give a session and a title, as in `{call.place.prefix} rename 20260514_2222 Q3 budget`."
        )
    if len(title) > MAX_LENGTH:
        raise UserError(
            f"That title has {len(title)} characters, and Hermes allows {MAX_LENGTH}. Shorten it."
        )
    entry = find(call, desk)
    with call.profile.history() as history:
        holder = next((s.id for s in history.lineage(entry.session)[:-1] if s.title == title), "")
    batch = desk.ledger.open_batch(actor(call.caller), "rename")
    outcome = desk.write(entry, title, Origin.PERSON, Origin.PERSON.source, batch=batch, release=holder)
    desk.ledger.close_batch(batch)
    if outcome == "taken":
        raise UserError("Another session has that title, and Hermes needs each to be unique. Choose another.")
    if outcome == "changed":
        raise UserError("The title changed just now, so nothing was written. Run the command again.")
    rows = [row(entry.session.id, entry.session.title, title)]
    return Result({"changes": rows, "applied": True}, listing(rows, ""))


def undo(call: Call[Settings]) -> Result:
    desk = Desk(call.profile)
    if call.args.session:
        entry = find(call, desk)
        changes = [change for change in applied(entry.changes, entry.session.title) if change.can_undo][:1]
    else:
        batch = desk.ledger.last_batch(actor(call.caller))
        changes = desk.ledger.in_batch(batch) if batch else []
    restored: list[Row] = []
    kept: list[Row] = []
    for change in changes:
        if outcome := _restore(desk, change):
            (kept if outcome["reason"] else restored).append(outcome)
    closing = f"Restored {count(len(restored), 'title')}." if changes else "There is nothing to undo."
    closing += "".join(f"\n{r['id']} stays: {r['reason']}." for r in kept)
    return Result({"changes": restored, "kept": kept}, listing(restored, closing, in_chat=call.place.in_chat))


def _restore(desk: Desk, change: Change) -> Row | None:
    """A row with a reason if the title had to stay, and None if there was nothing to restore."""
    entry, reason = desk.read(change.session_id), ""
    if (
        entry is None
        or entry.session.title == change.old
        or change not in applied([change], entry.session.title)
    ):
        desk.ledger.spend([change])
        return None
    own_rename = (entry.origin, entry.title) == (change.origin, change.new)
    if not (entry.origin.replaceable or own_rename):
        reason = "a person has renamed it since"
    else:
        outcome = desk.write(entry, change.old, change.old_origin, change.old_source, can_undo=False)
        reasons = {"taken": "another session now has its old title", "changed": "it was renamed just now"}
        reason = reasons.get(outcome, "")
    desk.ledger.spend([change] if reason else [c for c in entry.changes if c.id >= change.id])
    return row(change.session_id, entry.session.title, entry.session.title if reason else change.old, reason)
