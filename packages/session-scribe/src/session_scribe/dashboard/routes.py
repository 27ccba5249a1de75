"""What the Titles tab can ask for."""

from hermes_common.dashboard.route import Nothing, Route, reads, writes

from ..settings import Settings
from . import audit, recap, review, search

ROUTES: tuple[Route[Settings], ...] = (
    reads("audit", audit.status, Nothing),
    writes("audit/start", audit.start, audit.AuditRequest),
    writes("audit/stop", audit.stop, Nothing),
    reads("review", review.page, review.ReviewQuery),
    writes("review/decide", review.decide, review.Decision),
    writes("review/accept-undecided", review.accept_undecided, Nothing),
    writes("review/clear-accepted", review.clear_accepted, Nothing),
    writes("review/apply", review.apply, Nothing),
    writes("review/undo", review.undo, review.UndoRequest),
    reads("search", search.search, search.SearchQuery),
    reads("recap", recap.recap, recap.RecapQuery),
)
