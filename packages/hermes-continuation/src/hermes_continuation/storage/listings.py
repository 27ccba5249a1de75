"""The rules that each person was last shown, so that a number keeps its meaning."""

import json
from dataclasses import dataclass

from hermes_common.base.records import from_json, to_json
from hermes_common.base.store import Store
from hermes_common.conversation.caller import Caller

from ..brief.finding import Finding


@dataclass(frozen=True)
class Listing:
    key: str  # of their conversation
    rules: tuple[Finding, ...]  # in the order of their numbers


@dataclass(frozen=True)
class _ListingRow:
    person: str
    chat: str
    listing: str


def last_listing(store: Store, caller: Caller) -> Listing | None:
    place = (caller.person, caller.chat)
    rows = store.select(_ListingRow, "listings", where="person = ? AND chat = ?", values=place)
    return from_json(Listing, json.loads(rows[0].listing)) if rows else None


def save_listing(store: Store, caller: Caller, listing: Listing) -> None:
    row = _ListingRow(caller.person, caller.chat, json.dumps(to_json(listing)))
    store.insert("listings", row, replace=True)
