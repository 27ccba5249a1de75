"""A report when a session ends."""

from hermes_common.profile.profile import Profile

from ..settings import Settings


def report_closed_session(profile: Profile[Settings], session_id: str) -> None:
    """With no model, since Hermes may be about to exit."""
    if profile.settings.auto_report:
        from ..api.reports import make_closing_report

        make_closing_report(profile, session_id)
