"""What goes when Hermes deletes a session: its titles, past and previewed, and its reports."""

from collections.abc import Collection

from hermes_common.profile.profile import Profile
from hermes_common.profile.session_data import SessionData

from ..settings import Settings


def _clear_files(profile: Profile[Settings], session_ids: Collection[str]) -> None:
    from . import files

    files.remove_reports(profile.data, session_ids)
    files.remove_from_log(profile.home, session_ids)


SESSION_DATA = SessionData(
    id_columns=dict.fromkeys(
        ("changes", "proposals", "progress", "verdicts", "applied_proposals"), "session_id"
    ),
    clear_rest=_clear_files,
)
