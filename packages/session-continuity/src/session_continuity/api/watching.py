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
    from hermes_common.sources.hermes.history import History

    from ..absence.note_facts import NoteFacts
    from ..absence.workspace import Workspace

_CLOCK_SLACK_SECONDS = 1
# For how long after a chat's work in a repository its new sessions hear of it.
_CHAT_REPO_SECONDS = 30 * 86400


def is_on(profile: Profile[Settings]) -> bool:
    return profile.settings.inject_into_prompt and not profile.has_remote_terminal


def with_folder(session: Session, turn: Turn) -> Session:
    """Only the CLI stores a session's folder, which relative paths are taken from."""
    return replace(session, cwd=session.cwd or turn.folder)


def remember_turn(profile: Profile[Settings], turn: Turn) -> None:
    if not (turn.first or turn.may_have_used_tools):
        return
    began = turn.started_at - _CLOCK_SLACK_SECONDS
    with profile.history() as history:
        if not (turn.first or history.used_tools(turn.session_id, since=began)):
            return
        session = history.session(turn.session_id)
        if session is None:
            return
        steps = history.steps(with_folder(session, turn), since=began)
    # A gateway's own folder is no one's project.
    placed = with_folder(session, turn) if turn.is_local else session
    _remember_steps(profile, placed, steps, began=turn.started_at)


def _remember_steps(
    profile: Profile[Settings], session: Session, steps: "Sequence[Step]", *, began: float
) -> None:
    from ..absence.workspace import after_turn
    from ..storage import workspaces
    from .local_disk import LocalDisk

    known = workspaces.load(profile.store, session.id)
    current = after_turn(known, steps, LocalDisk(), cwd=session.cwd, began=began, clock=time.time)
    _save_if_changed(profile.store, session.id, known, current)


def with_changes(
    profile: Profile[Settings], facts: "NoteFacts", conversation: Conversation, *, since: float
) -> "NoteFacts":
    """Each change is given once."""
    from ..absence.changes import look_again
    from ..absence.commits import commit_news
    from ..storage import workspaces
    from .local_disk import LocalDisk

    session_id = conversation.session.id
    known = workspaces.load(profile.store, session_id)
    changes, current = look_again(known, conversation.steps, LocalDisk(), since=since, now=time.time())
    _save_if_changed(profile.store, session_id, known, current)
    return replace(
        facts, changes=changes, commits=commit_news(changes.moved, current.files, conversation.steps)
    )


def with_inherited_changes(
    profile: Profile[Settings],
    facts: "NoteFacts",
    history: "History",
    turn: Turn,
    *,
    earlier_ids: Sequence[str],
    project: str,
) -> "NoteFacts":
    """For a new session: how the repositories of those before it have moved."""
    from ..absence.changes import WorkspaceChanges, look_at_repos
    from ..absence.commits import commit_news
    from ..absence.workspace import Workspace, inherited
    from ..storage import workspaces
    from .local_disk import LocalDisk

    now = time.time()
    earlier = {session_id: workspaces.load(profile.store, session_id) for session_id in earlier_ids}
    knowers = inherited(earlier, project=project, used_after=now - _CHAT_REPO_SECONDS)
    known = Workspace(
        {}, {root: earlier[knower].repos[root] for root, knower in knowers.items()}
    ).most_recent()
    moved, repos = look_at_repos(known.repos, LocalDisk(), now=now)
    if not moved:
        return facts
    sessions = [history.session(knower) for knower in {knowers[move.root] for move in moved}]
    since = min(move.since for move in moved)
    steps = [step for session in sessions if session for step in history.steps(session, since=since)]
    files = [path for workspace in earlier.values() for path in workspace.files]
    workspaces.save(profile.store, turn.session_id, Workspace({}, repos))
    return replace(facts, changes=WorkspaceChanges(moved=moved), commits=commit_news(moved, files, steps))


def _save_if_changed(store: Store, session_id: str, known: "Workspace", current: "Workspace") -> None:
    from ..storage import workspaces

    if current != known:
        workspaces.save(store, session_id, current.most_recent())
