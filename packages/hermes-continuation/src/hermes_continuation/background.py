"""What the model is given at the start of a turn: a waiting packet, or the rules after a compaction."""

import time
from pathlib import Path

from hermes_common.caller import Caller
from hermes_common.errors import UserError
from hermes_common.history.model import Session
from hermes_common.host.turns import Turn
from hermes_common.profile import Profile

from .packet.index import Index, Listed, digest
from .settings import Settings
from .sources import project_key, record_of, remember_folder
from .watch.state import Tallies


def for_turn(profile: Profile[Settings], turn: Turn) -> str | None:
    if turn.starter != "person":
        return None
    session, mark = None, ""
    if turn.first or turn.may_be_compacted:
        with profile.history() as history:
            session = history.session(turn.session_id)
            mark = history.compaction_mark(session) if session else ""
    index = Index(profile.store)
    if turn.first and turn.is_local and not (session and session.cwd):
        remember_folder(profile, turn.session_id, turn.folder)
    if turn.first and profile.settings.auto_resume and (session or turn.is_local):
        caller = Caller.of(session, turn.sender_id) if session else Caller(session_id=turn.session_id)
        folder = Path((session and session.cwd) or turn.folder)
        index.assign(caller, project_key(folder), time.time())
    if turn.has_image:  # Hermes would drop the text, so it waits for the next turn
        return None
    if listed := index.take(turn.session_id):
        return _packet(index, listed)
    if session and mark and profile.settings.remind_after_compaction:
        return _reminder(profile, session, mark)
    return None


def _packet(index: Index, listed: Listed) -> str | None:
    """Deleting or replacing the file withdraws the packet."""
    from hermes_common.text import clip, one_line

    from .packet.disk import read_packet
    from .packet.drift import drift

    try:
        packet = read_packet(Path(listed.path))
        if digest(packet) != listed.digest:
            raise UserError(
                f"{listed.path} was changed after it was written, so it was not loaded. Use `resume`."
            )
    except UserError:
        index.disown(listed)
        if Path(listed.path).exists():
            raise
        return None
    changes = clip(one_line(" ".join(change.text("en") for change in drift(packet))), 600)
    return str(packet["resume_prompt"]) + (f"\nSince that handoff: {changes}" if changes else "")


def _reminder(profile: Profile[Settings], session: Session, mark: str) -> str | None:
    tallies = Tallies(profile.store)
    if tallies.get(session.id).reminded == mark:
        return None
    from .packet.cleaner import Cleaner
    from .packet.history import rules_of
    from .packet.prompt import reminder
    from .packet.state import verification_section
    from .packet.typed import Typed

    tallies.update(session.id, reminded=mark)
    with profile.history() as history:
        record = record_of(profile, history.conversation(session), Caller.of(session))
    clean = Cleaner()
    return (
        reminder(rules_of(record, profile.zone, clean), verification_section(Typed(), record, clean)) or None
    )
