"""Watching the files and repositories that a conversation has used."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from hermes_common.base.store import Store
from hermes_common.conversation.messages import Conversation, Session
from hermes_common.conversation.turn import Turn
from hermes_common.profile.profile import Profile

from ..settings import Settings

if TYPE_CHECKING:
    from hermes_common.conversation.steps import Step

    from ..absence.changes import WorkspaceChanges
    from ..absence.workspace import Workspace

_CLOCK_SLACK_SECONDS = 1


def is_on(profile: Profile[Settings]) -> bool:
    return profile.settings.inject_into_prompt and not profile.has_remote_terminal


def with_folder(session: Session, turn: Turn) -> Session:
    """Only the CLI stores a session's folder, which relative paths are taken from."""
    return replace(session, cwd=session.cwd or turn.folder)


def remember_turn(profile: Profile[Settings], turn: Turn) -> None:
    began = turn.started_at - _CLOCK_SLACK_SECONDS
    with profile.history() as history:
        if not (turn.first or history.used_tools(turn.session_id, since=began)):
            return
        session = history.session(turn.session_id)
        if session is None:
            return
        steps = history.steps(with_folder(session, turn), since=began)
    _remember_steps(profile, session, steps, began=turn.started_at)


def _remember_steps(
    profile: Profile[Settings], session: Session, steps: "Sequence[Step]", *, began: float
) -> None:
    from ..absence.workspace import after_turn
    from ..storage import workspaces
    from .local_disk import LocalDisk

    known = workspaces.load(profile.store, session.id)
    current = after_turn(known, steps, LocalDisk(), cwd=session.cwd, began=began, clock=time.time)
    _save_if_changed(profile.store, session.id, known, current)


def take_changes(
    profile: Profile[Settings], conversation: Conversation, *, since: float
) -> "WorkspaceChanges":
    """Each change is given once."""
    from ..absence.changes import look_again
    from ..storage import workspaces
    from .local_disk import LocalDisk

    session_id = conversation.session.id
    known = workspaces.load(profile.store, session_id)
    changes, current = look_again(known, conversation.steps, LocalDisk(), since=since)
    _save_if_changed(profile.store, session_id, known, current)
    return changes


def _save_if_changed(store: Store, session_id: str, known: "Workspace", current: "Workspace") -> None:
    from ..storage import workspaces

    if current != known:
        workspaces.save(store, session_id, current.most_recent())
