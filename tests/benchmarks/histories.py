"""Large histories on Hermes' own schema."""

import json
import sqlite3
import time
from contextlib import closing

from tests.support.history import agent, edit, flat, shell, tool, user

SESSION_SIZE = 50
RARE_WORD = "landlord"
COMMON_WORD = "streams"  # in every request and every answer
_RARE_EVERY = 2000  # sessions
_YEAR = 365 * 86400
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


def build_a_year(hermes, sessions, total):
    """Sessions spread evenly over the past year, in a dozen projects, with Hermes' search indexes filled."""
    hermes.script("from hermes_state import SessionDB; SessionDB().close()")
    size = total // sessions
    rows = list(messages(size, "filler"))
    first_start = time.time() - _YEAR
    with closing(sqlite3.connect(hermes.home / "state.db")) as db, db:
        db.execute("PRAGMA synchronous = OFF")
        # Indexing row by row would take most of the time.
        triggers = db.execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'").fetchall()
        for name, _ in triggers:
            db.execute(f"DROP TRIGGER {name}")
        for number in range(sessions):
            name = f"year-{number:06}"
            start = first_start + number * _YEAR / sessions
            db.execute(
                "INSERT INTO sessions (id, source, started_at, message_count, cwd, title, system_prompt)"
                " VALUES (?, 'cli', ?, ?, ?, ?, ?)",
                (name, start, size, f"/elsewhere/project-{number % 12}", f"About {name}", _SOURCE * 4),
            )
            own = rows if number % _RARE_EVERY else [user(f"Write to the {RARE_WORD}"), *rows[1:]]
            db.executemany(
                "INSERT INTO messages (session_id, role, content, tool_calls, tool_call_id, timestamp)"
                " VALUES (:session, :role, :content, :tool_calls, :tool_call_id, :at)",
                [
                    {"session": name, "tool_calls": None, "tool_call_id": None, "at": start + 10 * n, **row}
                    for n, row in enumerate(own)
                ],
            )
        _fill_indexes(db)
        for _, sql in triggers:
            db.execute(sql)


def _fill_indexes(db):
    """The trigram index leaves tool results out, as it does from Hermes 0.20 on."""
    indexed = "SELECT id, COALESCE(content, '') || ' ' || COALESCE(tool_calls, '') FROM messages"
    db.execute(f"INSERT INTO messages_fts (rowid, content) {indexed}")
    db.execute(f"INSERT INTO messages_fts_trigram (rowid, content) {indexed} WHERE role != 'tool'")
