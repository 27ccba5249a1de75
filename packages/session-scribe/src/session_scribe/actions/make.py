"""`make`: a report on request."""

from hermes_common.commands.table import Call, Result
from hermes_common.llm import ModelError, final_text

from ..batch import model_for
from ..desk import Desk
from ..report import write_report
from ..settings import Settings
from ..titles.prompt import digest, report_prompt
from ..titles.turns import excerpt, exchanges
from .find import find


def make(call: Call[Settings]) -> Result:
    profile, session = call.profile, find(call, Desk(call.profile)).session
    model, summary, warnings = model_for(call), "", []
    with profile.history() as history:
        conversation = history.conversation(session)
    if model and (turns := exchanges(conversation)):
        try:
            prompt = report_prompt(digest(turns, profile.settings))
            reply = model.complete(prompt, max_tokens=1500, timeout=profile.settings.timeout)
            summary = excerpt(final_text(reply), 4000)
        except ModelError as error:
            warnings.append(f"The report has no summary. {error}")
    path = write_report(profile, conversation, summary)
    data = {"id": session.id, "path": str(path), "summary": summary or None}
    return Result(data, "\n\n".join(filter(None, (summary, f"Report: {path}"))), warnings=warnings)
