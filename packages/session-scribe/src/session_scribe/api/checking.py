"""An audit's first phase: finding, with no model, the titles that have something wrong with them."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from hermes_common.base.redact import scrub

from ..storage.titles import TitleStore
from ..titles import judge
from ..titles.ownership import Origin, SessionTitle
from .asking import PROGRESS_SECONDS, ModelUse, Progress


@dataclass(frozen=True)
class FaultyTitle:
    title: SessionTitle
    reason: str


@dataclass(frozen=True)
class SparedTitle:
    """One of unknown origin, which was left alone."""

    id: str
    title: str
    reason: str  # what is wrong with it; empty if it fits


@dataclass(frozen=True, kw_only=True)
class Findings:
    checked: int  # fewer than all, if it was stopped
    faulty: tuple[FaultyTitle, ...]
    spared: tuple[SparedTitle, ...]


def check_titles(
    store: TitleStore, titles: Sequence[SessionTitle], use: ModelUse, *, include_unknown: bool
) -> Findings:
    checked = 0
    faulty = []
    spared = []
    for title in _with_progress(titles, use):
        checked += 1
        if not title.origin.replaceable_on_request:
            continue
        reason = judge.fault(title, store.exchanges(title.session))
        if title.origin is Origin.UNKNOWN and not include_unknown:
            spared.append(SparedTitle(title.session.id, scrub(title.text), reason))
        elif reason:
            faulty.append(FaultyTitle(title, reason))
    return Findings(checked=checked, faulty=tuple(faulty), spared=tuple(spared))


def _with_progress(titles: Sequence[SessionTitle], use: ModelUse) -> Iterator[SessionTitle]:
    """A check that is over in a moment prints nothing."""
    shown_at = time.monotonic()
    for done, title in enumerate(titles, 1):
        if not use.may_go_on():
            return
        yield title
        use.watch(Progress("checking", done, len(titles)))
        if time.monotonic() - shown_at >= PROGRESS_SECONDS:
            use.progress(f"Checked {done} of {len(titles)}")
            shown_at = time.monotonic()
