"""`rename` and `undo`."""

from dataclasses import dataclass

from hermes_common.base.errors import UserError
from hermes_common.base.text import count, join_lines, one_line
from hermes_common.commands.command import Invocation, Result
from hermes_common.commands.options import argument, free_text

from ..settings import Settings
from .arguments import SessionOptions, session_id_for
from .listing import listing, masked
from .threads import with_threads


@dataclass(frozen=True, kw_only=True)
class RenameOptions:
    session: str = argument("", "An id, the start of one, or `.` for this session.", value="SESSION")
    title: str = free_text("The new title.", value="TITLE")


def rename(call: Invocation[Settings], options: RenameOptions) -> Result:
    """Set a title yourself. It is never changed for you."""
    from ..api import renaming

    if not options.session or not one_line(options.title):
        example = f"{call.place.prefix} rename 20260514_2222 Q3 budget"
        raise UserError(f"Give a session and a title, as in `{example}`.")
    change = renaming.rename(call.profile, call.caller, session_id_for(call, options.session), options.title)
    result = Result({"changes": masked([change]), "applied": True}, listing([change], call.place))
    return with_threads(call, [change], result)


def undo(call: Invocation[Settings], options: SessionOptions) -> Result:
    """Restore the titles from before your last command, or one session's last title."""
    from ..api import renaming

    if options.session:
        undone = renaming.undo_session(call.profile, call.caller, session_id_for(call, options.session))
    else:
        undone = renaming.undo_last_command(call.profile, call.caller)
    total = (
        f"Restored {count(len(undone.restored), 'title')}." if undone.tried else "There is nothing to undo."
    )
    closing = join_lines(total, *(f"{kept.id} stays: {kept.reason}." for kept in undone.kept))
    data = {"changes": masked(undone.restored), "kept": masked(undone.kept)}
    return with_threads(call, undone.restored, Result(data, listing(undone.restored, call.place, closing)))
