"""Search, and the recap."""

from dataclasses import dataclass
from typing import Literal

from hermes_common.base.errors import UserError
from hermes_common.conversation.query import Query
from hermes_common.dashboard.route import Visit

from ..api.filters import Filter
from ..api.find import Found, find
from ..api.recap import make_recap
from ..recap.pages import count_entries, days_between
from ..recap.summary import DayRecap, Totals
from ..settings import Settings

_PAGE_HITS = 20
_PAGE_ENTRIES = 50
_MOST_PAGES = 100_000


@dataclass(frozen=True, kw_only=True)
class SearchQuery:
    words: str
    since: Literal["", "7d", "30d", "365d"] = ""
    page: int = 1


@dataclass(frozen=True, kw_only=True)
class RecapQuery:
    since: Literal["today", "7d", "14d", "30d", "90d"] = "7d"
    page: int = 1


@dataclass(frozen=True, kw_only=True)
class RecapPage:
    totals: Totals  # of the whole period
    days: list[DayRecap]
    has_more: bool


def search(visit: Visit[Settings], asked: SearchQuery) -> Found:
    if not Query.of(asked.words).terms:
        raise UserError("There is no word in that to look for. Type one or more.")
    only = Filter(since=asked.since)
    offset = _offset(asked.page, _PAGE_HITS)
    return find(visit.profile, visit.caller, asked.words, only=only, limit=_PAGE_HITS, offset=offset)


def recap(visit: Visit[Settings], asked: RecapQuery) -> RecapPage:
    start = _offset(asked.page, _PAGE_ENTRIES)
    stop = start + _PAGE_ENTRIES
    made = make_recap(visit.profile, visit.caller, only=Filter(since=asked.since))
    return RecapPage(
        totals=made.totals, days=days_between(made, start, stop), has_more=count_entries(made) > stop
    )


def _offset(page: int, size: int) -> int:
    if not 1 <= page <= _MOST_PAGES:
        raise UserError("There is no such page. Go back to the first.")
    return (page - 1) * size
