"""What the tab can change. Each answers with the packet as it then is."""

from dataclasses import dataclass

from hermes_common.base.errors import UserError
from hermes_common.dashboard.route import Visit

from ..api import amend
from ..api.from_session import create_from_session
from ..settings import Settings
from .brief import LineQuery, PacketQuery, PacketView, packet


@dataclass(frozen=True)
class NewHandoff:
    session_id: str
    with_model: bool


@dataclass(frozen=True)
class NewRule:
    packet_id: str
    text: str


def create(visit: Visit[Settings], asked: NewHandoff) -> PacketView:
    created = create_from_session(
        visit.profile, visit.caller, asked.session_id, visit.model if asked.with_model else None
    )
    if created.index_problem:
        raise UserError(
            f"The packet was written to {created.markdown_path}, but no session will get it unasked. "
            f"{created.index_problem}"
        )
    return packet(visit, PacketQuery(created.packet.packet_id))


def add_rule(visit: Visit[Settings], asked: NewRule) -> PacketView:
    amend.add_rule_to(visit.profile, visit.caller, asked.packet_id, asked.text)
    return packet(visit, PacketQuery(asked.packet_id))


def drop_rule(visit: Visit[Settings], asked: LineQuery) -> PacketView:
    amend.drop_rule_from(visit.profile, visit.caller, asked.packet_id, asked.line_id)
    return packet(visit, PacketQuery(asked.packet_id))


def withdraw(visit: Visit[Settings], asked: PacketQuery) -> PacketView:
    amend.withdraw(visit.profile, visit.caller, asked.packet_id)
    return packet(visit, asked)
