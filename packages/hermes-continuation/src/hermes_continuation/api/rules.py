"""A conversation's rules, and the user's corrections to them."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from hermes_common.base.errors import UserError
from hermes_common.base.excerpt import excerpt
from hermes_common.base.redact import has_private_key
from hermes_common.conversation.caller import Caller
from hermes_common.conversation.completer import Completer
from hermes_common.conversation.messages import Conversation, Session
from hermes_common.profile.profile import Profile

from ..brief.compose import compose
from ..brief.finding import Ending, Finding, flat
from ..brief.merge import merged
from ..brief.quotation import LONGEST_QUOTATION
from ..brief.thread import time_text
from ..packet.build import corrected
from ..packet.json_form import packet_to_json
from ..packet.markdown import to_markdown
from ..packet.model import Packet
from ..packet.released import brought_up_to_date
from ..settings import Settings
from ..storage.packet_files import read_packet, rewrite_packet
from ..storage.packet_index import IndexedPacket, PacketIndex, digest
from ..storage.readings import save_correction
from .chain import carried_in
from .gather import evidence_from
from .origin import find_origin
from .projects import project_root
from .reading import understand
from .scope import HandoffScope


@dataclass(frozen=True, kw_only=True)
class RuleList:
    """A rule's number is its place here, from 1. It keeps that number when it, or another, is dropped."""

    session_id: str
    key: str  # what the conversation's findings are stored under
    rules: tuple[Finding, ...]
    unread: int = 0  # the user's messages that no model has read
    problem: str = ""  # why the model didn't read them


def list_rules(
    profile: Profile[Settings], caller: Caller, scope: HandoffScope, model: Completer | None = None
) -> RuleList:
    """Of the conversation at hand or, where a newer packet waits to continue one, of that packet."""
    origin = find_origin(profile, caller, scope)
    conversation = origin.conversation
    last_at = max((message.at for message in conversation.messages), default=0) if conversation else 0
    named = scope.session_id or scope.transcript
    waiting = (
        None
        if named
        else PacketIndex(profile.store).waiting(caller, str(project_root(scope.cwd)), time.time())
    )
    is_next = waiting and waiting.created_at > last_at and not (caller.session_id and last_at)
    if waiting and is_next and not (conversation and conversation.session.id == waiting.session_id):
        packet = _trusted_packet(waiting)
        if packet and packet.brief:
            return RuleList(
                session_id=packet.session_id,
                key=packet.brief.key,
                rules=_ordered(packet.rules),
                unread=packet.brief.unread,
            )
    if conversation is None and caller.session_id:  # Hermes stores a session only with its first message
        conversation = Conversation(Session(caller.session_id), ())
    if conversation is None:
        raise UserError("There is no conversation here yet. Add --session ID, or talk to Hermes first.")
    read = understand(
        profile, evidence_from(profile, caller, replace(origin, conversation=conversation)), model
    )
    typed = _typed_with_packets(profile, [*conversation.lineage, conversation.session.id])
    brief = compose(read.outcome.reading, read.material, typed, read.clean)
    return RuleList(
        session_id=conversation.session.id,
        key=read.key,
        rules=_ordered(brief.of_kind("rule")),
        unread=len(brief.unread),
        problem=read.outcome.problem,
    )


def add_rule(profile: Profile[Settings], listed: RuleList, text: str) -> Finding:
    text = text.strip()
    if not text:
        raise UserError("Type the rule after `rules add`.")
    if len(text) > LONGEST_QUOTATION:
        raise UserError(
            f"A rule can have at most {LONGEST_QUOTATION} characters. Shorten it, or add it in parts."
        )
    if has_private_key(text):
        raise UserError("That holds a private key, so it was not saved. Take it out and try again.")
    rule = Finding(
        text=excerpt(text, LONGEST_QUOTATION),
        at=time_text(time.time(), profile.zone),
        session_id=listed.session_id,
        by="person",
        status="in_force",
    )
    for known in listed.rules:
        if known.by == "person" and known.in_force and flat(known.text) == flat(rule.text):
            return known
    _correct(profile, listed, rule)
    return rule


def drop_rule(profile: Profile[Settings], listed: RuleList, number: int) -> Finding:
    if not 1 <= number <= len(listed.rules):
        raise UserError(f"There is no rule {number}. `rules` lists them with their numbers.")
    rule = listed.rules[number - 1]
    if rule.status == "ended":
        raise UserError(f"Rule {number} has already ended. `rules add` puts a rule back.")
    ending = Ending(text="", at=time_text(time.time(), profile.zone), session_id=listed.session_id)
    dropped = replace(rule, status="ended", ending=ending)
    _correct(profile, listed, dropped)
    return dropped


def _ordered(rules: Sequence[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(rules, key=lambda rule: (rule.moment, rule.message_ids, rule.text)))


def _trusted_packet(row: IndexedPacket) -> Packet | None:
    try:
        packet = read_packet(Path(row.path)).packet
    except UserError:
        return None
    return brought_up_to_date(packet) if row.vouches_for(packet) else None


def _typed_with_packets(profile: Profile[Settings], session_ids: Sequence[str]) -> list[Finding]:
    """The boundaries that were typed with a packet of this conversation that still waits."""
    rows = PacketIndex(profile.store).undelivered(session_ids)
    return [finding for row in rows for finding in carried_in(row).findings if finding.is_boundary]


def _correct(profile: Profile[Settings], listed: RuleList, correction: Finding) -> None:
    save_correction(profile.store, listed.key, correction)
    index = PacketIndex(profile.store)
    for row in index.undelivered([listed.session_id]):
        packet = _trusted_packet(row)
        if packet and packet.brief and packet.brief.key == listed.key:
            _revise(index, row, corrected(packet, correction), correction)


def _revise(index: PacketIndex, row: IndexedPacket, packet: Packet, correction: Finding) -> None:
    """Both digests are accepted while the file changes, so that a kill can't lose the packet."""
    carried = carried_in(row)
    carried = replace(carried, findings=merged(carried.findings, [correction]))
    index.revise(row, [*row.digest.split(), digest(packet)], carried)
    rewrite_packet(Path(row.path), packet_to_json(packet), to_markdown(packet))
    index.revise(row, [digest(packet)], carried)
