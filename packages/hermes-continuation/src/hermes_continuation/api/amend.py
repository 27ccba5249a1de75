"""The owner's changes to one packet that no session has seen: a rule added or dropped, or its withdrawal."""

import threading

from hermes_common.base.errors import UserError
from hermes_common.profile.profile import Profile

from ..packet.outline import finding_id
from ..packet.released import brought_up_to_date
from ..settings import Settings
from ..storage.packet_index import PacketIndex
from .corrections import RuleList, end_rule, put_in_force, rules_of_packet
from .shelf import ShelvedPacket, shelved

_one_at_a_time = threading.Lock()  # each change reads the file, and then writes all of it


def can_be_amended(found: ShelvedPacket) -> bool:
    return found.row is not None and found.row.is_undelivered and found.is_vouched_for


def add_rule_to(profile: Profile[Settings], packet_id: str, text: str) -> None:
    if not text.strip():
        raise UserError("The rule is empty. Type it first.")
    with _one_at_a_time:
        if not put_in_force(profile, _rules(profile, packet_id), text).packets_changed:
            raise UserError("That rule is in force already.")


def drop_rule_from(profile: Profile[Settings], packet_id: str, rule_id: str) -> None:
    with _one_at_a_time:
        listed = _rules(profile, packet_id)
        rule = next((rule for rule in listed.rules if finding_id(rule) == rule_id), None)
        if rule is None or rule.status == "ended":
            raise UserError("That rule has ended, or is no longer in this packet. Reload the page.")
        end_rule(profile, listed, rule)


def withdraw(profile: Profile[Settings], packet_id: str) -> None:
    """Its file stays, and opens only by name."""
    found = shelved(profile, packet_id)
    if found.row is None or not PacketIndex(profile.store).withdraw(found.id):
        raise UserError("This packet waits for no session, so there is nothing to withdraw. Reload the page.")


def _rules(profile: Profile[Settings], packet_id: str) -> RuleList:
    found = shelved(profile, packet_id)
    if found.row is None or found.packet is None or not can_be_amended(found):
        raise UserError(
            "This packet waits for no session, so its rules can't be changed. "
            "Create a new handoff, and change them there."
        )
    return rules_of_packet(found.row, brought_up_to_date(found.packet))
