"""`suggest`: titles that are only printed."""

from hermes_common.commands.table import Call, Result
from hermes_common.errors import UserError
from hermes_common.files import typed_path
from hermes_common.history.exports import read_export
from hermes_common.llm import ModelError
from hermes_common.text import table

from ..batch import Asker
from ..desk import Desk
from ..settings import Settings
from ..titles.propose import from_phrases
from ..titles.turns import exchanges
from .find import find

_NO_SUBJECT = "Chat with no subject yet"


def suggest(call: Call[Settings]) -> Result:
    file = getattr(call.args, "from")
    if file and call.args.session:
        raise UserError("Give either a session or --from FILE, not both.")
    if file:
        found = [(c.session.id, exchanges(c)) for c in read_export(typed_path(file, call.place.cwd))]
    else:
        desk = Desk(call.profile)
        session = find(call, desk).session
        found = [(session.id, desk.turns(session))]
    asker = Asker(call)

    def work(number: int) -> str:
        turns = found[number][1]
        try:
            suggestion = asker.by_model(turns) or from_phrases(turns)
        except ModelError:
            suggestion = from_phrases(turns)
        return suggestion.title if suggestion else _NO_SUBJECT

    titles = [(found[number][0], title) for number, title in sorted(asker.each(range(len(found)), work))]
    data = {"titles": [{"id": session_id, "title": title} for session_id, title in titles]}
    return Result(data, table(titles), warnings=asker.warnings())
