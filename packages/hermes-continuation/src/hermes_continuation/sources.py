"""Finding the session and the project that a handoff is about."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from hermes_common import git
from hermes_common.caller import Caller
from hermes_common.errors import UserError
from hermes_common.history.database import History
from hermes_common.history.model import LOCAL_SOURCES, Conversation, Session
from hermes_common.host import runtime
from hermes_common.profile import Profile
from hermes_common.toollog.steps import Step, read_steps, resolve

from .evidence.record import Record, packets_named
from .packet.index import Index
from .settings import Settings

_RECENT_SESSIONS = 100
_RECENT_CALLS = 300


def project_key(folder: Path) -> str:
    """Any folder of a repository is the same project."""
    folder = folder.resolve()
    return str(git.find_root(folder) or folder)


def can_be_project(folder: Path, hermes_home: Path) -> bool:
    """People start Hermes in their home folder for conversations that have no project."""
    return folder.resolve() not in (Path.home().resolve(), hermes_home.resolve(), Path(folder.anchor))


def remember_folder(profile: Profile[Settings], session_id: str, folder: str) -> None:
    with profile.store.write() as db:
        db.execute("REPLACE INTO folders VALUES (?, ?)", (session_id, folder))


def _with_folder(profile: Profile[Settings], session: Session) -> Session:
    if session.cwd or session.source not in LOCAL_SOURCES:
        return session
    try:
        with profile.store.read() as db:
            row = db.execute("SELECT path FROM folders WHERE session_id = ?", (session.id,)).fetchone()
    except UserError:  # the session may still be found by its tool calls
        return session
    return session._replace(cwd=row[0]) if row else session


def record_of(profile: Profile[Settings], conversation: Conversation, caller: Caller) -> Record:
    ids = (*conversation.lineage, conversation.session.id)
    conversation = conversation._replace(session=_with_folder(profile, conversation.session))
    try:
        return Record(conversation, Index(profile.store).inherited(ids, packets_named(conversation), caller))
    except UserError:  # a damaged database of ours costs the chain, not the handoff
        return Record(conversation)


def newest_in(history: History, folder: Path, profile: Profile[Settings]) -> Session | None:
    """The last active session that ran in this project, or whose tool calls reached into it."""
    root = Path(project_key(folder))
    whole_tree = can_be_project(root, profile.home)

    def inside(path: str) -> bool:
        place = Path(path)
        if not place.is_absolute() or "\0" in path:
            return False
        return any(p.is_relative_to(root) if whole_tree else p == root for p in (place, place.resolve()))

    for session in (_with_folder(profile, s) for s in history.recent(limit=_RECENT_SESSIONS)):
        if session.by_person and (
            inside(session.cwd) or (whole_tree and any(map(inside, _reach(history, session))))
        ):
            return session
    older = (
        history.sessions("substr(cwd, 1, ?) = ?", len(str(root)), str(root))
        if "cwd" in history.session_columns
        else ()
    )
    return next((s for s in older if s.by_person and inside(s.cwd) and history.last_message_at(s.id)), None)


def project_of(record: Record, profile: Profile[Settings], start: Path | None) -> Path | None:
    """Where a conversation worked. `start` is the terminal's folder; a chat has none."""
    if runtime.has_remote_terminal(profile.config):
        return None
    paths = [Path(path) for path in _places(record.steps[-_RECENT_CALLS:]) if "\0" not in path]
    if start and can_be_project(start, profile.home):
        edited = any((start / path).is_relative_to(start) for path in record.changed_files)
        if git.find_root(start) or edited:
            return start
    roots: Counter[Path] = Counter()
    for path, times in Counter(path for path in paths if path.is_absolute()).items():
        if (root := git.find_root(path)) and can_be_project(root, profile.home):
            roots[root] += times
    return roots.most_common(1)[0][0] if roots else None


def _reach(history: History, session: Session) -> set[str]:
    calls = history.last_messages(session.id, 2 * _RECENT_CALLS, "role = 'assistant'")
    return set(_places(read_steps(calls, session.cwd)))


def _places(steps: Iterable[Step]) -> Iterator[str]:
    for step in steps:
        yield from (resolve(path, step.cwd) for name in ("path", "workdir") if (path := step.argument(name)))
        for command, cwd in step.commands:
            yield cwd
            yield from (
                resolve(word, "")
                for word in (*command.words[1:], *command.writes)
                if word.startswith(("/", "~/"))
            )
