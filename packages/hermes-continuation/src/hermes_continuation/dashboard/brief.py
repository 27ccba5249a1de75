"""One packet as a brief, and what each of its lines rests on."""

from dataclasses import dataclass

from hermes_common.base.redact import scrub
from hermes_common.dashboard.route import Visit

from ..api.line_source import LineSource, source_of
from ..api.overview import PacketSummary
from ..api.review_packet import PacketContents, review_packet
from ..brief.finding import DroppedFinding
from ..packet.model import Brief, SourceSession
from ..packet.outline import Author, OutlineLine, Part, outline
from ..settings import Settings
from ..wording import with_changes


@dataclass(frozen=True)
class PacketQuery:
    packet_id: str


@dataclass(frozen=True)
class LineQuery:
    packet_id: str
    line_id: str


@dataclass(frozen=True, kw_only=True)
class BriefLine:
    id: str
    part: Part
    text: str
    by: Author
    status: str
    remark: str


@dataclass(frozen=True, kw_only=True)
class Provenance:
    session_id: str  # empty for a packet that was only typed
    title: str
    agent: str  # the other agent whose session it is
    has_session: bool


@dataclass(frozen=True, kw_only=True)
class ShownBrief:
    origin: Provenance
    old_schema: str  # its version, if that is from before briefs
    model_problem: str
    unread: int  # requests that no model has read
    has_damage: bool
    lines: list[BriefLine]
    dropped: list[DroppedFinding]
    prompt: str


@dataclass(frozen=True, kw_only=True)
class PacketView:
    summary: PacketSummary
    chain: list[PacketSummary]
    can_be_amended: bool
    brief: ShownBrief | None


def packet(visit: Visit[Settings], asked: PacketQuery) -> PacketView:
    review = review_packet(visit.profile, visit.caller, asked.packet_id)
    return PacketView(
        summary=review.summary,
        chain=review.chain,
        can_be_amended=review.can_be_amended,
        brief=_shown(review.contents) if review.contents else None,
    )


def source(visit: Visit[Settings], asked: LineQuery) -> LineSource:
    return source_of(visit.profile, visit.caller, asked.packet_id, asked.line_id)


def _shown(contents: PacketContents) -> ShownBrief:
    """Its file may have been edited, so all of it is masked again."""
    stored = contents.packet
    brief = stored.brief or Brief()
    session = stored.session or SourceSession()
    return ShownBrief(
        origin=Provenance(
            session_id=scrub(session.id),
            title=scrub(session.title or ""),
            agent=scrub(session.agent),
            has_session=contents.has_session,
        ),
        old_schema="" if stored.brief else scrub(stored.schema_version),
        model_problem=scrub(stored.summary.reason or "") if stored.summary.status == "failed" else "",
        unread=brief.unread,
        has_damage=contents.has_damage,
        lines=[_masked(line) for line in outline(stored)],
        dropped=[
            DroppedFinding(kind=scrub(item.kind), text=scrub(item.text), reason=scrub(item.reason))
            for item in brief.dropped
        ],
        prompt=with_changes(contents.prompt, contents.drift),
    )


def _masked(line: OutlineLine) -> BriefLine:
    return BriefLine(
        id=line.id,
        part=line.part,
        text=scrub(line.text),
        by=line.by,
        status=scrub(line.status),
        remark=scrub(line.remark),
    )
