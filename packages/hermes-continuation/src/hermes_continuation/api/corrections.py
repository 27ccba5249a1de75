"""Adding and ending a rule, for later readings and in the packets that still wait."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import tzinfo
from pathlib import Path
from typing import NamedTuple

from hermes_common.base.clock import local
from hermes_common.base.errors import UserError
from hermes_common.base.excerpt import excerpt
from hermes_common.base.redact import has_private_key
from hermes_common.base.store import Store
from hermes_common.profile.profile import Profile
from hermes_common.profile.zones import zone_of, zone_of_session

from ..brief.finding import Ending, Finding, flat
from ..brief.merge import merged
from ..brief.quotation import LONGEST_QUOTATION
from ..brief.thread import time_text
from ..packet.build import corrected
from ..packet.json_form import packet_to_json
from ..packet.markdown import to_markdown
from ..packet.model import Brief, Packet
from ..packet.released import brought_up_to_date
from ..settings import Settings
from ..storage.packet_files import rewrite_packet
from ..storage.packet_index import IndexedPacket, PacketIndex, digest
from ..storage.readings import save_correction
from ..storage.vouching import vouched_packet
from .chain import carried_in


@dataclass(frozen=True, kw_only=True)
class RuleList:
    """A rule's number is its place here, from 1."""

    session_id: str
    person: str  # whose conversation it is, as a `Caller.person`
    key: str  # what the conversation's findings are stored under
    rules: tuple[Finding, ...]
    packets: tuple[IndexedPacket, ...] = ()  # the caller's, made from it, that no session has seen yet
    of_packet: bool = False  # they are a waiting packet's, so a model has nothing to read
    unread: int = 0  # the user's messages that no model has read
    problem: str = ""  # why the model didn't read them


class RuleChange(NamedTuple):
    rule: Finding
    packets_changed: int


def rules_of_packet(row: IndexedPacket, packet: Packet) -> RuleList:
    brief = packet.brief or Brief()
    return RuleList(
        session_id=packet.session_id,
        person=row.person,
        key=brief.key or packet.packet_id,  # one that was only typed has no conversation
        rules=in_order(packet.rules),
        packets=(row,),
        of_packet=True,
        unread=brief.unread,
    )


def put_in_force(profile: Profile[Settings], listed: RuleList, text: str) -> RuleChange:
    """Words that were typed before change nothing."""
    now = local(time.time(), _zone(profile, listed))
    rule = Finding(
        text=_checked(text.strip()),
        at=now.isoformat(),  # so exact that one added again is a new rule
        session_id=listed.session_id,
        by="person",
        status="in_force",
    )
    for known in listed.rules:
        if known.by == "person" and stands_for(known, rule):
            return RuleChange(known, 0)
    return RuleChange(rule, _correct(profile, listed, rule))


def end_rule(profile: Profile[Settings], listed: RuleList, rule: Finding) -> RuleChange:
    now = time_text(time.time(), _zone(profile, listed))
    ending = Ending(text="", at=now, session_id=listed.session_id)
    dropped = replace(rule, status="ended", ending=ending)
    return RuleChange(dropped, _correct(profile, listed, dropped))


def stands_for(known: Finding, rule: Finding) -> bool:
    return known.status != "ended" and flat(known.text) == flat(rule.text)


def in_order(rules: Sequence[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(rules, key=lambda rule: (rule.moment, rule.message_ids)))


def correctable_packet(row: IndexedPacket) -> Packet | None:
    """Read the row and call this within one `store.write()`, or a correction may come between them."""
    packet = vouched_packet(row)
    return brought_up_to_date(packet) if packet else None


def _zone(profile: Profile[Settings], listed: RuleList) -> tzinfo | None:
    """The session says best whose it is, since the owner can make a packet of anyone's."""
    with suppress(UserError), profile.history() as history:
        if session := history.session(listed.session_id):
            return zone_of_session(profile, session)
    return zone_of(profile, listed.person)


def _checked(text: str) -> str:
    if len(text) > LONGEST_QUOTATION:
        raise UserError(
            f"A rule can have at most {LONGEST_QUOTATION} characters. Shorten it, or add it in parts."
        )
    if has_private_key(text):
        raise UserError("That holds a private key, so it was not saved. Take it out and try again.")
    masked = excerpt(text, LONGEST_QUOTATION).strip()
    if not masked:
        raise UserError("Type the rule after `rules add`.")
    return masked


def _correct(profile: Profile[Settings], listed: RuleList, correction: Finding) -> int:
    """Returns how many packets it changed."""
    save_correction(profile.store, listed.key, correction)
    changed = [row for row in listed.packets if _revise(profile.store, row.id, correction)]
    return len(changed)


def _revise(store: Store, packet_id: str, correction: Finding) -> bool:
    """False if the packet can no longer be changed.

    The new digest is committed beside the old before the file changes, so that a kill can't lose the packet.
    That takes two transactions, and more if another correction comes between them, so each reads afresh.
    """
    index = PacketIndex(store)
    while True:
        with store.write():
            row = index.unsent_by_id(packet_id)
            packet = correctable_packet(row) if row else None
            if row is None or packet is None:
                return False
            revised = corrected(packet, correction)
            carried = carried_in(row)
            carried = replace(carried, findings=merged(carried.findings, [correction]))
            if row.vouches_for(revised):
                rewrite_packet(Path(row.path), packet_to_json(revised), to_markdown(revised))
                index.revise(row, [digest(revised)], carried)
                return True
            index.revise(row, [*row.digest.split(), digest(revised)], carried)
