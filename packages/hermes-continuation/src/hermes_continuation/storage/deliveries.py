"""What each session is to be given, and how far that has got."""

from dataclasses import dataclass
from typing import Literal

from hermes_common.base.store import Store

# due: not sent yet. sent: with a turn that has had no reply. answered: with a turn that had one.
# settled: it arrived, and is never sent again.
Progress = Literal["due", "sent", "answered", "settled"]
# greeting: what a person's first turn in a session brings where there is no packet. It may be nothing.
Kind = Literal["packet", "greeting", "reminder"]

NEXT_SESSION = ""  # in place of an id: whichever session the person next writes in


@dataclass(frozen=True, kw_only=True)
class Delivery:
    session_id: str
    kind: Kind
    subject: str = ""  # a packet's path, or who is greeted
    person: str
    chat: str
    at: float
    packet_id: str = ""  # empty for a file that this profile didn't write
    asked_for: bool = False
    progress: Progress = "due"
    marker: str = ""  # text by which it is known in the live history
    position: int = 0  # which of the live history's user messages carried it
    compaction: str = ""  # the mark of the last compaction before it was sent
    repeats: int = 0  # times that it was sent again because its turn was taken back
    losses: int = 0  # and because the host had kept the turn without it


def deliveries_for(store: Store, session_id: str, person: str) -> list[Delivery]:
    where = "session_id = ? OR (session_id = ? AND person = ?)"
    values = [session_id, NEXT_SESSION, person]
    return store.select(Delivery, "deliveries", where=where, values=values, order="at")


def save_delivery(store: Store, delivery: Delivery) -> None:
    store.insert("deliveries", delivery, replace=True)


def drop_delivery(store: Store, delivery: Delivery) -> None:
    with store.write() as db:
        sql = "DELETE FROM deliveries WHERE session_id = ? AND kind = ? AND subject = ?"
        db.execute(sql, (delivery.session_id, delivery.kind, delivery.subject))


def unanswered_packets(store: Store, session_id: str) -> list[Delivery]:
    where = "session_id = ? AND kind = 'packet' AND progress IN ('due', 'sent') AND losses = 0"
    return store.select(Delivery, "deliveries", where=where, values=[session_id])
