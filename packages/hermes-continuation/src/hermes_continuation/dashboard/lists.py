"""The tab's paged lists: packets, their places, and the sessions that one can be made from."""

from dataclasses import dataclass

from hermes_common.base.errors import UserError
from hermes_common.dashboard.route import Visit

from ..api.from_session import RecentSession, recent_sessions
from ..api.overview import KnownPlace, PacketSummary, known_places, newest_packets, unindexed_packets
from ..settings import Settings

_PAGE_SIZE = 20
_WITH_ONE_MORE = _PAGE_SIZE + 1  # which tells whether there is a next page
_LAST_PAGE = 1_000_000


@dataclass(frozen=True)
class PageQuery:
    page: int = 1

    @property
    def skip(self) -> int:
        if not 1 <= self.page <= _LAST_PAGE:
            raise UserError("There is no such page. Open the tab again from the sidebar.")
        return (self.page - 1) * _PAGE_SIZE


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
    found = newest_packets(visit.profile, asked.place, skip=asked.skip, count=_WITH_ONE_MORE)
    return PacketPage(found[:_PAGE_SIZE], len(found) > _PAGE_SIZE)


def files(visit: Visit[Settings], asked: PageQuery) -> PacketPage:
    found = unindexed_packets(visit.profile, skip=asked.skip, count=_WITH_ONE_MORE)
    return PacketPage(found[:_PAGE_SIZE], len(found) > _PAGE_SIZE)


def places(visit: Visit[Settings], asked: PageQuery) -> PlacePage:
    found = known_places(visit.profile, skip=asked.skip, count=_WITH_ONE_MORE)
    return PlacePage(found[:_PAGE_SIZE], len(found) > _PAGE_SIZE)


def sessions(visit: Visit[Settings], asked: PageQuery) -> SessionPage:
    found = recent_sessions(visit.profile, skip=asked.skip, count=_WITH_ONE_MORE)
    return SessionPage(found[:_PAGE_SIZE], len(found) > _PAGE_SIZE)
