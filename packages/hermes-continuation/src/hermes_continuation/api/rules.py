"""A conversation's rules, and the user's corrections to them."""

import time
from dataclasses import dataclass, replace

from hermes_common.base.errors import UserError
from hermes_common.conversation.caller import Caller
from hermes_common.conversation.completer import Completer
from hermes_common.conversation.messages import Conversation, Session
from hermes_common.profile.profile import Profile

from ..brief.compose import compose
from ..brief.finding import Finding, flat
from ..settings import Settings
from ..storage.listings import Listing, last_listing, save_listing
from ..storage.packet_index import IndexedPacket, PacketIndex
from .chain import carried_in
from .corrections import (
    RuleList,
    correctable_packet,
    end_rule,
    in_order,
    put_in_force,
    rules_of_packet,
    stands_for,
)
from .gather import evidence_from, person_of
from .origin import find_origin
from .projects import project_root
from .reading import understand
from .scope import HandoffScope


@dataclass(frozen=True)
class Correction:
    number: int
    rule: Finding
    packets_changed: int


def list_rules(
    profile: Profile[Settings], caller: Caller, scope: HandoffScope, model: Completer | None = None
) -> RuleList:
    """Of the conversation at hand or, where a newer packet waits to continue one, of that packet."""
    origin = find_origin(profile, caller, scope)
    conversation = origin.conversation
    if waiting := _of_waiting_packet(profile, caller, scope, conversation):
        return waiting
    if conversation is None and caller.session_id:  # Hermes stores a session only with its first message
        conversation = Conversation(Session(caller.session_id), ())
    if conversation is None:
        raise UserError("There is no conversation here yet. Add --session ID, or talk to Hermes first.")
    read = understand(
        profile, evidence_from(profile, caller, replace(origin, conversation=conversation)), model
    )
    packets = _unsent(profile, caller, conversation, read.key)
    typed = [finding for row in packets for finding in carried_in(row).findings if finding.is_boundary]
    brief = compose(read.outcome.reading, read.material, typed, read.clean)
    return RuleList(
        session_id=conversation.session.id,
        person=person_of(conversation.session, caller, from_file=origin.from_file),
        key=read.key,
        rules=in_order(brief.of_kind("rule")),
        packets=packets,
        unread=len(brief.unread),
        problem=read.outcome.problem,
    )


def remember_numbers(profile: Profile[Settings], caller: Caller, listed: RuleList) -> None:
    """A later reading may add or remove rules, and `drop_rule` must still mean the one that was shown."""
    save_listing(profile.store, caller, Listing(listed.key, listed.rules))


def add_rule(
    profile: Profile[Settings], caller: Caller, scope: HandoffScope, listed: RuleList, text: str
) -> Correction:
    """It has the number that a listing would now give it. The others keep those of the last listing."""
    rule, changed = put_in_force(profile, listed, text)
    present = list_rules(profile, caller, scope).rules
    place = next((place for place, known in enumerate(present) if _is_same(known, rule)), len(present))
    last = last_listing(profile.store, caller)
    earlier = last.rules if last and _is_about(last, listed) else ()
    shown = [rule if stands_for(known, rule) else known for known in earlier]
    shown += present[len(shown) :]
    numbered = (*shown[:place], rule, *shown[place + 1 :])
    save_listing(profile.store, caller, Listing(listed.key, numbered))
    return Correction(place + 1, rule, changed)


def drop_rule(profile: Profile[Settings], caller: Caller, listed: RuleList, number: int) -> Correction:
    """`number` is from the caller's last listing."""
    last = last_listing(profile.store, caller)
    if last is None:
        raise UserError("No rule has been given a number yet. `rules` lists them with their numbers.")
    if not _is_about(last, listed):
        raise UserError("The last listing was of another conversation. `rules` gives this one's numbers.")
    if not 1 <= number <= len(last.rules):
        raise UserError(f"There is no rule {number}. `rules` lists them with their numbers.")
    shown = last.rules[number - 1]
    rule = next((known for known in listed.rules if _is_same(known, shown)), shown)
    if rule.status == "ended":
        raise UserError(f"Rule {number} has already ended. `rules add` puts a rule back.")
    dropped, changed = end_rule(profile, listed, rule)
    rules = tuple(dropped if known is shown else known for known in last.rules)
    save_listing(profile.store, caller, replace(last, rules=rules))
    return Correction(number, dropped, changed)


def _is_same(one: Finding, other: Finding) -> bool:
    same_origin = one.session_id == other.session_id and one.message_ids == other.message_ids
    return same_origin and one.at == other.at and flat(one.text) == flat(other.text)


def _is_about(listing: Listing, listed: RuleList) -> bool:
    """The same conversation, or one that took over its rules."""
    shares_a_rule = any(_is_same(shown, rule) for shown in listing.rules for rule in listed.rules)
    return listing.key == listed.key or shares_a_rule


def _of_waiting_packet(
    profile: Profile[Settings], caller: Caller, scope: HandoffScope, conversation: Conversation | None
) -> RuleList | None:
    last_at = max((message.at for message in conversation.messages), default=0) if conversation else 0
    stands_alone = caller.session_id and (last_at or not profile.settings.auto_resume)
    if scope.session_id or scope.transcript or stands_alone:
        return None
    project = str(project_root(scope.cwd))
    with profile.store.write():
        row = PacketIndex(profile.store).waiting(caller, project, time.time())
        if (
            row is None
            or row.created_at <= last_at
            or (conversation and conversation.session.id == row.session_id)
        ):
            return None
        packet = correctable_packet(row)
    if packet is None or packet.brief is None:
        return None
    return rules_of_packet(row, packet)


def _unsent(
    profile: Profile[Settings], caller: Caller, conversation: Conversation, key: str
) -> tuple[IndexedPacket, ...]:
    """By key as well as by id, since two files may hold conversations with one id."""
    rows = []
    with profile.store.write():
        for row in PacketIndex(profile.store).unsent([*conversation.lineage, conversation.session.id]):
            packet = correctable_packet(row) if row.belongs_to(caller) else None
            if packet and packet.brief and packet.brief.key in (*conversation.lineage, key):
                rows.append(row)
    return tuple(rows)
