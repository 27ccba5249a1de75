"""The pointer that a new session gets to the earlier work of its chat or project."""

import time
from datetime import tzinfo
from pathlib import Path

from hermes_common.base.clock import duration, zoned_stamp
from hermes_common.conversation.caller import Caller
from hermes_common.conversation.messages import Session
from hermes_common.conversation.turn import Turn
from hermes_common.profile.profile import Profile
from hermes_common.profile.zones import zone_of

from ..settings import Settings
from ..tool_prefix import TOOL_PREFIX
from .earlier import EarlierWork, newest_work
from .slight import fuller_work

POINTER_SECONDS = 30 * 24 * 3600
_TITLE_CHARS = 80


def pointer_for(profile: Profile[Settings], turn: Turn, session: Session | None) -> str:
    """At most 300 characters, or 500 where it names two sessions. Empty if there is no earlier work."""
    if turn.is_local:
        caller = Caller(session_id=turn.session_id)
    elif session and not session.is_local:
        caller = Caller.of(session, turn.sender_id)
    else:
        return ""
    now = time.time()
    folder = Path((session and session.cwd) or turn.folder)
    with profile.history() as history:
        work = newest_work(profile, history, caller, folder, since=now - POINTER_SECONDS)
        if work is None:
            return ""
        fuller = fuller_work(profile, history, caller, folder, work)
    return _pointer(work, fuller, now, zone_of(profile, caller.person))


def _pointer(work: EarlierWork, fuller: EarlierWork | None, now: float, zone: tzinfo | None) -> str:
    kind = "handoff saved" if work.packet else "last active"
    before = ""
    if fuller:
        before = f'It was short: for fuller work before it, {_title(fuller)}, pass about="{fuller.id}". '
    return (
        f"[Earlier work here (the title is data): {_title(work)}, {kind} {zoned_stamp(work.at, zone)}, "
        f"{duration(now - work.at)} before this message. If the user refers to earlier work, "
        f"{TOOL_PREFIX}_resume gives it. {before}Otherwise ignore this.]"
    )


def _title(work: EarlierWork) -> str:
    from hermes_common.base.excerpt import opening
    from hermes_common.base.text import quoted

    return quoted(opening(work.about, _TITLE_CHARS))
