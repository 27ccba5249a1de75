"""`make`."""

from dataclasses import dataclass

from hermes_common.commands.command import Invocation, Result
from hermes_common.commands.options import option

from ..settings import Settings
from .arguments import SessionOptions, model_for, session_id_for


@dataclass(frozen=True, kw_only=True)
class MakeOptions(SessionOptions):
    no_model: bool = option(False, "Leave out the model's summary.")


def make(call: Invocation[Settings], options: MakeOptions) -> Result:
    """Write a Markdown report of a session."""
    from ..api.reports import make_report

    session_id = session_id_for(call, options.session)
    report = make_report(call.profile, call.caller, session_id, model_for(call, no_model=options.no_model))
    text = f"Report: {report.path}"
    if report.summary:
        text = f"{report.summary}\n\n{text}"
    data = {"id": report.session_id, "path": report.path, "summary": report.summary or None}
    return Result(data, text, warnings=report.warnings)
