"""Looking past a session that is too slight to be the work that someone comes back to."""

from pathlib import Path
from typing import TYPE_CHECKING

from hermes_common.base.errors import UserError
from hermes_common.conversation.caller import Caller
from hermes_common.conversation.messages import Session
from hermes_common.profile.profile import Profile

from ..settings import Settings
from ..storage.packet_index import PacketIndex
from .earlier import EarlierWork, opening_requests, sessions_here

if TYPE_CHECKING:
    from hermes_common.sources.hermes.history import History

_MOST_SLIGHT_REQUESTS = 2
_SHORTLY_BEFORE_SECONDS = 7 * 24 * 3600


def fuller_work(
    profile: Profile[Settings], history: "History", caller: Caller, folder: Path, newest: EarlierWork
) -> EarlierWork | None:
    """Where `newest` is slight, the last session here that isn't, if it came shortly before."""

    def is_slight(session: Session) -> bool:
        if session.tool_call_count or history.compaction_mark(session):
            return False
        if len(list(opening_requests(history, session))) > _MOST_SLIGHT_REQUESTS:
            return False
        try:
            return PacketIndex(profile.store).inherited([session.id], [], caller) is None
        except UserError:  # with a damaged database of ours, no packet would be inherited
            return True

    if newest.session is None or not is_slight(newest.session):
        return None
    works = sessions_here(profile, history, caller, folder, since=newest.at - _SHORTLY_BEFORE_SECONDS)
    return next((work for work in works if work.session and not is_slight(work.session)), None)
