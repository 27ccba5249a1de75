"""Run inside Hermes: time quiet turns through its plugin manager, beside one open and indexed query.

Arguments are HOME:SESSION pairs. They take turns, so a busy spell on the machine slows all alike.
"""

import json
import sqlite3
import statistics
import sys
import time
from pathlib import Path
from types import SimpleNamespace

from hermes_cli import plugins
from hermes_constants import set_hermes_home_override
from hermes_state import SessionDB

ROUNDS, WARM_UP = 300, 30
HOOKS = ("pre_llm_call", "transform_llm_output", "post_llm_call", "on_session_end")


def baseline(home, session):
    db = sqlite3.connect((home / "state.db").as_uri() + "?mode=ro", uri=True)
    db.execute("SELECT MAX(timestamp) FROM messages WHERE session_id = ?", (session,)).fetchall()
    db.close()


def turn(home, session):
    event = {"session_id": session, "platform": "cli", "model": "scripted", "turn_id": str(time.time_ns())}
    event["conversation_history"] = [{"role": "user", "content": "Go on"}] * (
        5000 if session == "long" else 50
    )
    return [plugins.invoke_hook(hook, user_message="Go on", response_text="Done.", **event) for hook in HOOKS]


def main():
    cases = [(Path(home), session) for home, _, session in (pair.rpartition(":") for pair in sys.argv[1:])]
    hosts = [SessionDB(home / "state.db") for home in {home for home, _ in cases}]  # open, as in a real turn
    plugins.discover_plugins()
    plugins.get_plugin_manager()._cli_ref = SimpleNamespace(
        session_id=""
    )  # the interactive CLI does the most
    times = {(case, work): [] for case in cases for work in (baseline, turn)}
    for number in range(WARM_UP + ROUNDS):
        for (case, work), samples in times.items():
            set_hermes_home_override(case[0])
            start = time.perf_counter()
            added = work(*case)
            samples.append(time.perf_counter() - start)
            assert number < WARM_UP or not any(added or ()), added
        time.sleep(0.3 if number < WARM_UP else 0)  # lets the title requests finish
    for host in hosts:
        host.close()
    medians = {key: statistics.median(samples[WARM_UP:]) for key, samples in times.items()}
    print(json.dumps([[medians[case, baseline], medians[case, turn]] for case in cases]))


if __name__ == "__main__":
    main()
