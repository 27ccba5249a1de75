"""The slowest of many awkward texts: in `create`, beside prose, and in a turn's hooks."""

import argparse
import contextlib
import io
import os
import tempfile
import time
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from hermes_common.base.text import table
from hermes_continuation.cli import main as handoff
from tests.support.awkward_texts import PROSE, awkward_units, repeated, rows_with
from tests.support.context import Context
from tests.support.history import StateDb, agent, user
from tests.support.plugins import PLUGINS

from .speed_rows import row

CREATE_CHARS = 100_000
HOOK_CHARS = 1_000_000
CREATE_TARGET = 3  # times prose
HOOK_TARGET_MS = 100


class Cost(NamedTuple):
    seconds: float
    text: str


def _create_seconds(db, rows):
    session_id = db.add(f"s{time.time_ns()}", rows)
    start = time.process_time()
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        code = handoff(["create", "--no-model", "--session", session_id])
    assert code == 0
    return time.process_time() - start


def create_costs(db, unit):
    places = rows_with(repeated(unit, CREATE_CHARS))
    return [Cost(_create_seconds(db, rows), f"{place}: {unit[:30]!r}") for place, rows in places.items()]


def hook_cost(db, contexts, unit):
    """Of the turn's own thread, in a session's first turn, with the text as the message and the reply."""
    text = repeated(unit, HOOK_CHARS)
    session_id = db.add(f"s{time.time_ns()}", user(text), agent(text))
    event = {"session_id": session_id, "turn_id": session_id, "platform": "cli", "is_first_turn": True}
    event |= {"user_message": text, "response_text": text, "assistant_response": text}
    event["conversation_history"] = [user(text)]
    start = time.thread_time()
    for hook in ("pre_llm_call", "transform_llm_output", "post_llm_call", "on_session_end"):
        for context in contexts:
            context.fire(hook, **event)
    seconds = time.thread_time() - start
    for context in contexts:
        context.settle()
    db.sql("DELETE FROM messages WHERE session_id = ?", session_id)
    return Cost(seconds, repr(unit[:30]))


def slow_texts(folder, units, shown=1):
    """Rows for the table in `speed.py`."""
    folder.mkdir()
    with mock.patch.dict(os.environ, HOME=str(folder), HERMES_HOME=str(folder)), contextlib.chdir(folder):
        db = StateDb(folder)
        contexts = [Context(plugin, db) for plugin in PLUGINS]
        for context in contexts:
            context.expect_error("none")  # no model answers here
        create_costs(db, PROSE)  # these two load the code
        hook_cost(db, contexts, PROSE)
        prose = max(create_costs(db, PROSE))
        creates = sorted((cost for unit in units for cost in create_costs(db, unit)), reverse=True)
        hooks = sorted((hook_cost(db, contexts, unit) for unit in units), reverse=True)
    for cost in creates[:shown]:
        detail = f"{cost.seconds * 1e3:.0f} / {prose.seconds * 1e3:.0f} ms CPU, {cost.text}"
        yield row("create, slowest 100 KB / prose", cost.seconds / prose.seconds, CREATE_TARGET, detail)
    for cost in hooks[:shown]:
        yield row("All hooks, slowest 1 MB, ms CPU", cost.seconds * 1e3, HOOK_TARGET_MS, cost.text)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--texts", type=int, default=200)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="bench-") as temporary:
        rows = slow_texts(Path(temporary).resolve() / "home", awkward_units(args.seed, args.texts), shown=10)
        print(table([("What", "Result", "Target", "", ""), *rows]))


if __name__ == "__main__":
    main()
