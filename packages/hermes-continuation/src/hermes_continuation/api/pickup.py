"""What the model is given at the start of a turn: a waiting packet, or the rules after a compaction."""

import time
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from hermes_common.conversation.caller import Caller
from hermes_common.conversation.messages import Session
from hermes_common.conversation.turn import Turn
from hermes_common.profile.profile import Profile

from ..settings import Settings
from ..storage.folders import remember_folder
from ..storage.packet_index import PacketIndex
from ..storage.tallies import read_tally, update_tally

if TYPE_CHECKING:
    from .pickup_text import Pickup


def pick_up(profile: Profile[Settings], turn: Turn) -> "Pickup | None":
    """Each packet and each reminder is given once."""
    session = None
    mark = ""
    if turn.first or turn.may_be_compacted:
        with profile.history() as history:
            session = history.session(turn.session_id)
            mark = history.compaction_mark(session) if session else ""
    if turn.first:
        _begin_session(profile, turn, session)
    if turn.has_image:  # Hermes would drop the text, so it waits for the next turn
        return None
    index = PacketIndex(profile.store)
    if row := index.take(turn.session_id):
        from .pickup_text import packet_pickup

        return packet_pickup(index, row)
    if session and mark and profile.settings.remind_after_compaction:
        return _reminder(profile, session, mark)
    return None


def _begin_session(profile: Profile[Settings], turn: Turn, session: Session | None) -> None:
    from .projects import project_root

    stored_folder = session.cwd if session else ""
    if turn.is_local and not stored_folder:
        remember_folder(profile.store, turn.session_id, turn.folder)
    if profile.settings.auto_resume and (session or turn.is_local):
        caller = Caller(session_id=turn.session_id)
        if session and not turn.is_local:  # a terminal's session may be stored under another source
            caller = Caller.of(session, turn.sender_id)
        project = project_root(Path(stored_folder or turn.folder))
        PacketIndex(profile.store).assign(caller, str(project), time.time())


def _reminder(profile: Profile[Settings], session: Session, mark: str) -> "Pickup | None":
    if read_tally(profile.store, session.id).reminded == mark:
        return None
    update_tally(profile.store, session.id, lambda tally: replace(tally, reminded=mark))
    from .pickup_text import reminder_pickup

    return reminder_pickup(profile, session)
