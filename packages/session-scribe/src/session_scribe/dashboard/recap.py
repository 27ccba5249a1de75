"""The recap, a page at a time."""

from dataclasses import dataclass
from typing import Literal

from hermes_common.dashboard.paging import Page
from hermes_common.dashboard.route import Visit

from ..api.filters import Filter
from ..api.recap import make_recap
from ..recap.pages import count_entries, days_between
from ..recap.summary import DayRecap, Totals
from ..settings import Settings

_PAGE_ENTRIES = 50


@dataclass(frozen=True, kw_only=True)
class RecapQuery:
    since: Literal["today", "7d", "14d", "30d", "90d"] = "7d"
    page: int = 1


@dataclass(frozen=True, kw_only=True)
class RecapPage:
    totals: Totals  # of the whole period
    days: list[DayRecap]
    has_more: bool


def recap(visit: Visit[Settings], asked: RecapQuery) -> RecapPage:
    page = Page(asked.page, _PAGE_ENTRIES)
    made = make_recap(visit.profile, visit.caller, only=Filter(since=asked.since))
    days = days_between(made, page.start, page.stop)
    return RecapPage(totals=made.totals, days=days, has_more=page.has_more(count_entries(made)))
