"""Collecting what a command's options point at."""

from pathlib import Path

from hermes_common import git, language
from hermes_common.commands.table import Call
from hermes_common.errors import UserError
from hermes_common.files import typed_path
from hermes_common.history import lookup
from hermes_common.history.model import Conversation

from ..evidence.documents import read_task_state
from ..packet.disk import FOLDER
from ..packet.findings import Findings
from ..settings import Settings
from ..sources import can_be_project, newest_in, project_of, record_of


def language_of(call: Call[Settings]) -> str:
    name = call.args.locale
    if not name:
        return language.hermes_language(call.profile.config)
    if not name.lower().startswith(("en", "zh")):
        raise UserError(f"There is no locale {name!r}. Use en, zh-TW or zh-CN.")
    return language.normalize(name)


def path_from(call: Call[Settings], text: str) -> Path:
    return typed_path(text, call.place.cwd)


def given_project(call: Call[Settings]) -> Path | None:
    if not call.args.repo:
        return None
    project = path_from(call, call.args.repo)
    if not project.is_dir():
        raise UserError(f"{project} is not a folder. Check --repo.")
    return project


def default_folder(call: Call[Settings], project: Path | None) -> Path:
    return project / FOLDER if project else call.profile.data / "handoffs"


def gather(call: Call[Settings], *, documents: bool) -> Findings:
    project = given_project(call)
    conversation = _conversation(call, project or call.place.cwd)
    record = record_of(call.profile, conversation, call.caller) if conversation else None
    elsewhere = call.place.in_chat or call.args.session or not call.caller.is_owner
    if project is None and record and elsewhere and not getattr(call.args, "from"):
        cwd = record.conversation.session.cwd
        start = Path(cwd) if cwd and Path(cwd).is_dir() else call.place.cwd if call.caller.is_owner else None
        project = project_of(record, call.profile, start)
    elif project is None and call.caller.is_owner and can_be_project(call.place.cwd, call.profile.home):
        project = call.place.cwd.resolve()
    if project is None:
        return Findings(record)
    return Findings(record, project, git.read_repo(project), read_task_state(project) if documents else {})


def _conversation(call: Call[Settings], folder: Path) -> Conversation | None:
    args, caller, file = call.args, call.caller, getattr(call.args, "from")
    if args.no_session and (file or args.session):
        raise UserError("--no-session can't go with --session or --from. Leave one out.")
    if args.no_session:
        return None
    if file:
        return _from_file(path_from(call, file), args.session)
    with call.profile.history() as history:
        if args.session:
            session = lookup.by_id(history, caller, args.session)
            if session is None:
                raise UserError(f"No session has the id {args.session!r}. `hermes sessions list` shows them.")
        elif caller.session_id or call.place.in_chat:
            session = history.session(caller.session_id)
        else:
            session = newest_in(history, folder, call.profile)
        return history.conversation(session) if session else None


def _from_file(path: Path, session_id: str | None) -> Conversation:
    from hermes_common.history.exports import read_export

    found = read_export(path)
    if session_id:
        found = [c for c in found if c.session.id == session_id] or [
            c for c in found if c.session.id.startswith(session_id)
        ]
    if len(found) != 1:
        which = f"with the id {session_id!r}" if session_id else "in all"
        raise UserError(f"{path} holds {len(found)} conversations {which}. Choose one with --session ID.")
    return found[0]
