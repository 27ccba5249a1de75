"""`audit`: preview better titles, then write exactly those."""

from collections.abc import Sequence
from itertools import islice

from hermes_common.commands.table import Call, Result
from hermes_common.history.lookup import conversations
from hermes_common.text import clip, count, table

from ..batch import Asker
from ..desk import Desk, Entry
from ..proposals import Proposal, Proposals
from ..settings import Settings
from ..titles import fit, review
from ..titles.clash import placeholder
from ..titles.ownership import Origin
from ..titles.propose import Suggestion, from_phrases
from ..titles.turns import Exchange
from .changes import Row, listing, row
from .find import actor

_WHOLE = ""  # in place of a session id, marks that there is a preview, even one with no change in it


def audit(call: Call[Settings]) -> Result:
    desk, prefix = Desk(call.profile), call.place.prefix
    saved = Proposals(call.profile.store, actor(call.caller), "audit")
    with call.profile.history() as history:
        entries = [
            desk.entry(history, s) for s in islice(conversations(history, call.caller), call.args.limit)
        ]
    shown = {proposal.session_id: proposal for proposal in saved.shown()} if call.args.apply else {}
    unknown: list[Row] = []
    warnings: list[str] = []
    if _WHOLE in shown and set(_scope(call)) <= set(shown[_WHOLE].basis.split()):
        preview = [shown[entry.session.id] for entry in entries if entry.session.id in shown]
    else:
        preview, unknown, warnings = _preview(call, desk, saved, entries)
    if call.args.apply:
        rows = _apply(call, desk, saved, preview)
        if entries:
            saved.drop(_WHOLE)
        moved = f" {len(preview) - len(rows)} changed since the preview and stayed." * (
            len(rows) < len(preview)
        )
        closing = f"Changed {count(len(rows), 'title')}.{moved}" + f" To go back: {prefix} undo" * bool(rows)
    else:
        rows = [row(p.session_id, p.old, p.new, p.reason) for p in preview]
        closing = f"Checked {count(len(entries), 'session')}; {len(rows)} to change."
        closing += f" To write them: {prefix} audit --apply" * bool(rows)
    text = listing(rows, closing, in_chat=call.place.in_chat)
    if unknown:
        doubtful = sorted(unknown, key=lambda r: not r["reason"])[: 30 if call.place.in_chat else None]
        text += (
            f"\n\n{count(len(unknown), 'title')} of unknown origin, left alone as a person may have set "
            "them. "
            f"To review them too: {prefix} audit --include-unknown\n"
        ) + table([(r["id"], clip(r["title"], 60), r["reason"] or "fits") for r in doubtful])
    data = {"changes": rows, "applied": call.args.apply, "checked": len(entries), "unknown_origin": unknown}
    return Result(data, text, warnings=warnings)


def _preview(
    call: Call[Settings], desk: Desk, saved: Proposals, entries: Sequence[Entry]
) -> tuple[list[Proposal], list[Row], list[str]]:
    faulty: list[tuple[Entry, str]] = []
    unknown: list[Row] = []
    for entry in entries:
        if entry.origin.replaceable or entry.origin is Origin.UNKNOWN:
            reason = review.fault(entry.title, entry.origin, desk.turns(entry.session))
            if entry.origin is Origin.UNKNOWN and not call.args.include_unknown:
                unknown.append({"id": entry.session.id, "title": entry.title, "reason": reason})
            elif reason:
                faulty.append((entry, reason))
    asker = Asker(call, needed=any(not review.is_junk(reason) for _, reason in faulty))

    def work(item: tuple[Entry, str]) -> Proposal:
        entry, reason = item
        basis = asker.basis(entry.title, entry.session.message_count)
        if not (proposal := saved.get(entry.session.id, basis)):
            better = _better(desk, asker, entry, reason, desk.turns(entry.session))
            new, origin = (better.title, better.origin) if better else (None, entry.origin)
            proposal = Proposal(entry.session.id, basis, entry.session.title, new, origin, reason)
            saved.put(proposal)
        return proposal

    found = {entry.session.id: p for (entry, _), p in asker.each(faulty, work) if p.new}
    preview = _without_clashes(
        desk, saved, [(e, found[e.session.id]) for e in entries if e.session.id in found]
    )
    if entries:
        saved.put(Proposal(_WHOLE, " ".join(_scope(call)), None, None, Origin.NONE, ""))
        saved.mark_shown([_WHOLE, *(proposal.session_id for proposal in preview)])
    return preview, unknown, asker.warnings()


def _scope(call: Call[Settings]) -> list[str]:
    """`--apply` with an option that the preview didn't have asks for something else, which is worked out."""
    return ["unknown"] * call.args.include_unknown + [f"limit={call.args.limit}"] * (
        call.args.limit is not None
    )


def _better(
    desk: Desk, asker: Asker, entry: Entry, reason: str, turns: Sequence[Exchange]
) -> Suggestion | None:
    if review.is_junk(reason):
        return from_phrases(turns) or Suggestion(placeholder(desk.started(entry.session)), Origin.PLACEHOLDER)
    suggestion = asker.by_model(turns, entry.title if entry.origin.settled else "")
    if reason not in (review.MISFIT, review.PROVISIONAL):
        return suggestion or from_phrases(turns)
    if suggestion and not entry.origin.settled:
        return suggestion
    if asker.model is None and reason == review.MISFIT:
        suggestion = from_phrases(turns)
    return suggestion if suggestion and fit.is_better(suggestion.title, entry.title, turns) else None


def _without_clashes(desk: Desk, saved: Proposals, found: Sequence[tuple[Entry, Proposal]]) -> list[Proposal]:
    """The preview shows each title as it will be written."""
    taken: set[str] = set()
    preview = []
    for entry, proposal in found:
        title = desk.first_free(entry.session, proposal.new or "", taken)
        if title != proposal.new:
            saved.put(proposal._replace(new=title))
        preview += [proposal._replace(new=title)] if title and title != entry.title else []
    return preview


def _apply(call: Call[Settings], desk: Desk, saved: Proposals, preview: Sequence[Proposal]) -> list[Row]:
    """A title of unknown origin is in the preview only if the user asked for that."""
    if not preview:
        return []
    rows = []
    batch = desk.ledger.open_batch(actor(call.caller), "audit")
    for proposal in preview:
        entry = desk.read(proposal.session_id)
        untouched = entry and entry.session.title == proposal.old
        if entry and untouched and (entry.origin.replaceable or entry.origin is Origin.UNKNOWN):
            titles = desk.variants(entry.session, proposal.new or "", ())
            if written := desk.write_first_free(entry, titles, proposal.origin, batch):
                rows.append(row(proposal.session_id, proposal.old, written, proposal.reason))
        saved.drop(proposal.session_id)
    desk.ledger.close_batch(batch)
    return rows
