"""`suggest`."""

from dataclasses import dataclass

from hermes_common.base.errors import UserError
from hermes_common.base.files import typed_path
from hermes_common.base.text import table
from hermes_common.commands.command import Invocation, Result
from hermes_common.commands.options import option

from ..settings import Settings
from .arguments import SessionOptions, jobs_option, model_use, no_model_option, session_id_for


@dataclass(frozen=True, kw_only=True)
class SuggestOptions(SessionOptions):
    from_: str = option(
        "",
        "A Claude Code, Codex or pi session file, a Hermes export, or JSON with `messages`.",
        value="FILE",
        terminal_only=True,
    )
    no_model: bool = no_model_option()
    jobs: int | None = jobs_option()


def suggest(call: Invocation[Settings], options: SuggestOptions) -> Result:
    """Print a title and write nothing."""
    from ..api.suggest import suggest_for_file, suggest_for_session

    if options.from_ and options.session:
        raise UserError("Give either a session or --from FILE, not both.")
    use = model_use(call, no_model=options.no_model, jobs=options.jobs)
    if options.from_:
        found = suggest_for_file(call.profile, call.caller, typed_path(options.from_, call.place.cwd), use)
    else:
        found = suggest_for_session(call.profile, call.caller, session_id_for(call, options.session), use)
    rows = [(suggested.id, suggested.title) for suggested in found.titles]
    return Result({"titles": found.titles}, table(rows), warnings=found.warnings)
