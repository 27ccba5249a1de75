"""What goes when Hermes deletes a session. Its packets stay: they are made to outlive it."""

from collections.abc import Collection

from hermes_common.profile.profile import Profile
from hermes_common.profile.session_data import SessionData

from ..settings import Settings


def _clear_listings(profile: Profile[Settings], session_ids: Collection[str]) -> None:
    """A listing is stored by person and chat, and names its session inside its JSON."""
    if profile.store.path.exists():
        with profile.store.write() as db:
            quoted_ids = [[f'"{session_id}"'] for session_id in session_ids]
            db.executemany("DELETE FROM listings WHERE instr(listing, ?)", quoted_ids)


SESSION_DATA = SessionData(
    id_columns={
        "readings": "key",
        "corrections": "key",
        "sessions": "session_id",
        "folders": "session_id",
        "deliveries": "session_id",
        "compactions": "session_id",
    },
    clear_rest=_clear_listings,
)
