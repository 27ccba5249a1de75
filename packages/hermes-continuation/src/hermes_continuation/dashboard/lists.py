"""The tab's paged lists: packets, their places, and the sessions that one can be made from."""

from dataclasses import dataclass

from hermes_common.dashboard.paging import Page
from hermes_common.dashboard.route import Visit

from ..api.from_session import RecentSession, recent_sessions
from ..api.overview import KnownPlace, PacketSummary, known_places, newest_packets, unindexed_packets
from ..settings import Settings


@dataclass(frozen=True)
class PageQuery:
    page: int = 1


@dataclass(frozen=True)
class PacketsQuery(PageQuery):
    place: str = ""  # by default, all


@dataclass(frozen=True)
class PacketPage:
    packets: list[PacketSummary]
    has_more: bool


@dataclass(frozen=True)
class PlacePage:
    places: list[KnownPlace]
    has_more: bool


@dataclass(frozen=True)
class SessionPage:
    sessions: list[RecentSession]
    has_more: bool


def packets(visit: Visit[Settings], asked: PacketsQuery) -> PacketPage:
    page = Page(asked.page)
    found = newest_packets(
        visit.profile, visit.caller, asked.place, skip=page.start, count=page.size_with_one_more
    )
    return PacketPage(found[: page.size], len(found) > page.size)


def files(visit: Visit[Settings], asked: PageQuery) -> PacketPage:
    page = Page(asked.page)
    found = unindexed_packets(visit.profile, visit.caller, skip=page.start, count=page.size_with_one_more)
    return PacketPage(found[: page.size], len(found) > page.size)


def places(visit: Visit[Settings], asked: PageQuery) -> PlacePage:
    page = Page(asked.page)
    found = known_places(visit.profile, visit.caller, skip=page.start, count=page.size_with_one_more)
    return PlacePage(found[: page.size], len(found) > page.size)


def sessions(visit: Visit[Settings], asked: PageQuery) -> SessionPage:
    page = Page(asked.page)
    found = recent_sessions(visit.profile, visit.caller, skip=page.start, count=page.size_with_one_more)
    return SessionPage(found[: page.size], len(found) > page.size)
