"""The owner's changes to one packet that no session has seen: a rule added or dropped, or its withdrawal."""

from hermes_common.base.errors import UserError
from hermes_common.conversation.caller import Caller
from hermes_common.profile.profile import Profile

from ..packet.outline import finding_id
from ..packet.released import brought_up_to_date
from ..settings import Settings
from ..storage.packet_index import PacketIndex
from .corrections import RuleChange, RuleList, end_rule, put_in_force, rules_of_packet
from .shelf import ShelvedPacket, shelved


def can_be_amended(profile: Profile[Settings], found: ShelvedPacket) -> bool:
    return found.file.is_vouched_for and PacketIndex(profile.store).unsent_by_id(found.id) is not None


def add_rule_to(profile: Profile[Settings], caller: Caller, packet_id: str, text: str) -> None:
    listed = _rules(profile, caller, packet_id)
    if not text.strip():
        raise UserError("The rule is empty. Type it first.")
    change = put_in_force(profile, listed, text)
    if change.rule in listed.rules:
        raise UserError("That rule is in force already.")
    _require_change(profile, packet_id, change)


def drop_rule_from(profile: Profile[Settings], caller: Caller, packet_id: str, rule_id: str) -> None:
    listed = _rules(profile, caller, packet_id)
    rule = next((rule for rule in listed.rules if finding_id(rule) == rule_id), None)
    if rule is None or rule.status == "ended":
        raise UserError("That rule has ended, or is no longer in this packet. Reload the page.")
    _require_change(profile, packet_id, end_rule(profile, listed, rule))


def withdraw(profile: Profile[Settings], caller: Caller, packet_id: str) -> None:
    """Its file stays, and opens only by name."""
    found = shelved(profile, caller, packet_id)
    index = PacketIndex(profile.store)
    if found.row and index.withdraw(found.id):
        return
    if index.was_sent(found.id):
        raise UserError(
            "This packet has already been sent to a session, so it can't be withdrawn. "
            "Start a new session to go on without it."
        )
    raise UserError("This packet waits for no session, so there is nothing to withdraw. Reload the page.")


def _rules(profile: Profile[Settings], caller: Caller, packet_id: str) -> RuleList:
    caller.require_owner()
    with profile.store.write():  # so that no correction comes between the row and its file
        found = shelved(profile, caller, packet_id)
        if found.row is None or found.file.packet is None or not can_be_amended(profile, found):
            raise _refusal(profile, packet_id)
    return rules_of_packet(found.row, brought_up_to_date(found.file.packet))


def _require_change(profile: Profile[Settings], packet_id: str, change: RuleChange) -> None:
    """The packet may have been sent or withdrawn since its rules were read."""
    if not change.packets_changed:
        raise _refusal(profile, packet_id)


def _refusal(profile: Profile[Settings], packet_id: str) -> UserError:
    if PacketIndex(profile.store).was_sent(packet_id):
        return UserError(
            "This packet has already been sent to a session, so its rules can't be changed. "
            "Use `/continuation rules` in that session."
        )
    return UserError(
        "This packet waits for no session, so its rules can't be changed. "
        "Create a new handoff, and change them there."
    )
