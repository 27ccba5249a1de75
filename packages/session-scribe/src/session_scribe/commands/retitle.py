"""`retitle`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from hermes_common.base.errors import UserError
from hermes_common.base.text import count
from hermes_common.commands.command import Invocation, Result
from hermes_common.commands.options import option

from ..settings import Settings
from .arguments import SessionOptions, jobs_option, limit_option, model_use, no_model_option, session_id_for
from .filters import FilterOptions, filter_of
from .listing import listing, masked
from .threads import with_threads

if TYPE_CHECKING:
    from ..api.asking import ModelUse
    from ..api.retitle import Retitled


@dataclass(frozen=True, kw_only=True)
class RetitleOptions(SessionOptions, FilterOptions):
    scan: bool = option(False, "Title every untitled session.")
    dry_run: bool = option(False, "Show the titles and change none.")
    no_model: bool = no_model_option()
    limit: int | None = limit_option()
    jobs: int | None = jobs_option()


def retitle(call: Invocation[Settings], options: RetitleOptions) -> Result:
    """Title one session afresh, or all untitled history."""
    from ..api.retitle import retitle_untitled

    if options.scan and options.session:
        raise UserError("Give either a session or --scan, not both.")
    if options.is_filtered and not options.scan:
        raise UserError(
            "--since and --project choose among untitled sessions. Add --scan, or leave them out."
        )
    use = model_use(call, no_model=options.no_model, jobs=options.jobs)
    if options.scan:
        only = filter_of(call, options)
        done = retitle_untitled(
            call.profile, call.caller, use, dry_run=options.dry_run, limit=options.limit, only=only
        )
    else:
        done = _retitle_one(call, options, use)
    data = {"changes": masked(done.changes), "applied": done.applied, "unchanged": done.unchanged}
    text = listing(done.changes, call.place, _closing(done, call.place.prefix))
    written = done.changes if done.applied else ()
    return with_threads(call, written, Result(data, text, warnings=done.warnings))


def _retitle_one(call: Invocation[Settings], options: RetitleOptions, use: "ModelUse") -> "Retitled":
    from ..api.retitle import ProtectedTitle, retitle_session

    prefix = call.place.prefix
    if not options.session and not call.place.in_chat:
        raise UserError(f"Name a session from `{prefix} list`, or add --scan for all untitled ones.")
    session_id = session_id_for(call, options.session)
    try:
        return retitle_session(call.profile, call.caller, session_id, use, dry_run=options.dry_run)
    except ProtectedTitle as error:
        raise UserError(f"{error} See `{prefix} suggest {session_id}`, then use `rename`.") from error


def _closing(done: "Retitled", prefix: str) -> str:
    sessions = count(len(done.changes), "session")
    parts = [f"Titled {sessions}." if done.applied else f"Would title {sessions}."]
    if done.unchanged:
        parts.append(f"Unchanged: {done.unchanged}.")
    if not done.applied:
        parts.append("Run it without --dry-run to write.")
    elif done.changes:
        parts.append(f"To go back: {prefix} undo")
    return " ".join(parts)
