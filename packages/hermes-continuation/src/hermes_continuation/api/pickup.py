"""What the model is given at the start of a turn: a waiting packet, or the rules after a compaction."""

import time
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from hermes_common.base.errors import UserError
from hermes_common.conversation.caller import Caller
from hermes_common.conversation.messages import Session
from hermes_common.conversation.turn import Turn
from hermes_common.profile.profile import Profile

from ..packet.build import draft_packet
from ..packet.drift import Drift
from ..packet.inputs import StatedValues
from ..packet.prompt import reminder
from ..settings import Settings
from ..storage.folders import remember_folder
from ..storage.packet_files import read_packet
from ..storage.packet_index import IndexedPacket, PacketIndex
from ..storage.project_files import read_drift
from ..storage.tallies import read_tally, update_tally
from .chain import prompt_of
from .gather import evidence_from
from .origin import Origin
from .projects import project_root, with_folder
from .reading import understand


@dataclass(frozen=True)
class Pickup:
    prompt: str
    drift: Drift = field(default_factory=Drift)


def pick_up(profile: Profile[Settings], turn: Turn) -> Pickup | None:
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
        return _packet(index, row)
    if session and mark and profile.settings.remind_after_compaction:
        return _reminder(profile, session, mark)
    return None


def _begin_session(profile: Profile[Settings], turn: Turn, session: Session | None) -> None:
    stored_folder = session.cwd if session else ""
    if turn.is_local and not stored_folder:
        remember_folder(profile.store, turn.session_id, turn.folder)
    if profile.settings.auto_resume and (session or turn.is_local):
        caller = Caller(session_id=turn.session_id)
        if session and not turn.is_local:  # a terminal's session may be stored under another source
            caller = Caller.of(session, turn.sender_id)
        project = project_root(Path(stored_folder or turn.folder))
        PacketIndex(profile.store).assign(caller, str(project), time.time())


def _packet(index: PacketIndex, row: IndexedPacket) -> Pickup | None:
    """Deleting or replacing the file withdraws the packet."""
    path = Path(row.path)
    try:
        packet = read_packet(path).packet
        if not row.vouches_for(packet):
            raise UserError(f"{path} was changed after it was written, so it was not loaded. Use `resume`.")
    except UserError:
        index.disown(row)
        if path.exists():
            raise
        return None
    return Pickup(prompt_of(row, packet), read_drift(packet))


def _reminder(profile: Profile[Settings], session: Session, mark: str) -> Pickup | None:
    if read_tally(profile.store, session.id).reminded == mark:
        return None
    update_tally(profile.store, session.id, lambda tally: replace(tally, reminded=mark))
    with profile.history() as history:
        conversation = history.conversation(with_folder(profile, session))
    found = evidence_from(profile, Caller.of(session), Origin(conversation))
    read = understand(profile, found)
    draft = draft_packet(StatedValues(), found, read, packet_id="", now=datetime.now(UTC), zone=profile.zone)
    text = reminder(draft.packet)
    return Pickup(text) if text else None
