"""Large histories on Hermes' own schema."""

import json
import sqlite3
import time
from contextlib import closing

from tests.support.history import agent, edit, flat, shell, tool, user

SESSION_SIZE = 50
_OUTPUT = "".join(f"tests/test_module_{n}.py ........ [{n * 4:3}%]\n" for n in range(25))
_SOURCE = "".join(f"{n}|    total = total + price(items[{n}]) * quantity\n" for n in range(60))


def messages(size, name):
    """Turns of ten rows: a request, a read, an edit, a test run, a look at git and an answer."""
    for number in range(size // 10):
        path = f"src/module_{number % 40}.py"
        yield from flat(
            [
                user(
                    f"Rework step {number} of the {name} importer so that it streams. Keep the API as it is."
                ),
                tool("read_file", {"path": path}, {"content": _SOURCE}),
                edit(path),
                shell(
                    f"python -m pytest tests/test_module_{number % 40}.py -q | tail -30",
                    _OUTPUT + "200 passed",
                ),
                shell("git status --short", f" M {path}"),
                agent(
                    f"Step {number} streams now, and the tests pass. " + "The reader yields each row. " * 8
                ),
            ]
        )


def build(hermes, total, named):
    """`total` messages in all. `named` maps the ids of the newest sessions to their sizes."""
    hermes.script("from hermes_state import SessionDB; SessionDB().close()")
    fillers = {f"filler-{n:06}": SESSION_SIZE for n in range((total - sum(named.values())) // SESSION_SIZE)}
    filler, clock = list(messages(SESSION_SIZE, "filler")), time.time() - total - 60
    with closing(sqlite3.connect(hermes.home / "state.db")) as db, db:
        # Nothing that is measured searches, and filling the search index would take most of the time.
        triggers = db.execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'").fetchall()
        for name, _ in triggers:
            db.execute(f"DROP TRIGGER {name}")
        for name, size in (fillers | named).items():
            rows = filler if name in fillers else list(messages(size, name))
            folder = "/elsewhere" if name in fillers else str(hermes.project)
            db.execute(
                "INSERT INTO sessions (id, source, started_at, message_count, tool_call_count, cwd, title, "
                "model,"
                " system_prompt) VALUES (?, 'cli', ?, ?, ?, ?, ?, 'scripted', ?)",
                (
                    name,
                    clock,
                    size,
                    size * 4 // 10,
                    folder,
                    f"About {name}" if name in fillers else None,
                    _SOURCE * 4,
                ),
            )
            db.executemany(
                "INSERT INTO messages (session_id, role, content, tool_calls, tool_call_id, timestamp)"
                " VALUES (?, ?, ?, ?, ?, ?)",
                [
                    (
                        name,
                        row["role"],
                        row["content"],
                        row.get("tool_calls"),
                        row.get("tool_call_id"),
                        clock + n,
                    )
                    for n, row in enumerate(rows)
                ],
            )
            clock += size
        for _, sql in triggers:
            db.execute(sql)


def in_hermes(hermes, path, *arguments):
    """Run a script with Hermes' Python, and read the JSON that it prints last."""
    return json.loads(hermes.script(path.read_text(encoding="utf-8"), *arguments).splitlines()[-1])
