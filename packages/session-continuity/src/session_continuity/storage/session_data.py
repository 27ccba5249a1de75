"""What goes when Hermes deletes a session. The times at which its person was active stay."""

from hermes_common.profile.session_data import SessionData

from ..settings import Settings

SESSION_DATA: SessionData[Settings] = SessionData(
    id_columns={"conversations": "session_id", "seen": "session_id", "projects": "session_id"}
)
