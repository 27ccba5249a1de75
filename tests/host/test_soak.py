"""Many turns on the real gateway while CLIs read and retitle. `nox -s soak` runs the long form."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from statistics import median_high

import psutil
import pytest

from tests.support.gateway import Gateway
from tests.support.hermes import wait_for
from tests.support.plugins import PLUGINS

PEOPLE = 4


def test_d2_d4_no_turn_is_lost_and_nothing_piles_up(hermes, pytestconfig):
    rounds = pytestconfig.getoption("turns") // PEOPLE
    hermes.add_bundles(*PLUGINS).configure(
        {"memory": {"nudge_interval": 0}, "scribe": {"improve_titles": True}}
    )
    stop, samples = threading.Event(), []

    def meddle(sessions):
        ran = 0
        for session in cycle(sessions):
            for name, *words in (
                ("session-scribe", "list"),
                ("session-scribe", "retitle", session, "--no-model"),
                ("session-scribe", "audit", "--no-model"),
                ("session-continuity", "status"),
                ("hermes-handoff", "doctor", "--session", session),
            ):
                done = hermes.cli(name, *words, check=False)
                assert done.returncode == 0, done.stderr
                ran += 1
            if stop.wait(0.5):
                break
        return ran

    with Gateway(hermes) as gateway, ThreadPoolExecutor(PEOPLE + 1) as pool:
        users, process, meddler = (
            [gateway.new_user() for _ in range(PEOPLE)],
            psutil.Process(gateway.process.pid),
            None,
        )
        try:
            for number in range(rounds):
                texts = [f"Catalogue shelf {number} for {user}" for user in users]
                assert list(pool.map(gateway.say, users, texts)) == ["Done."] * PEOPLE
                meddler = meddler or pool.submit(meddle, [gateway.session_of(user) for user in users])
                samples.append((process.num_threads(), process.num_fds()))
        finally:
            stop.set()
        commands = meddler.result()

    # Both counts dip and spike as Hermes collects its own connections, so the typical value is compared.
    parts = (samples[1 : rounds // 2], samples[-max(rounds // 4, 3) :])
    early, late = ([median_high(column) for column in zip(*part, strict=True)] for part in parts)
    print(f"\n{rounds * PEOPLE} turns, {commands} commands; threads and descriptors {early}, then {late}")
    assert late[0] <= early[0] + PEOPLE and late[1] <= early[1] + 2 * PEOPLE
    counts = hermes.sql(
        "SELECT role, COUNT(*) FROM messages WHERE role IN ('user', 'assistant') GROUP BY role"
    )
    assert dict(counts) == {"user": rounds * PEOPLE, "assistant": rounds * PEOPLE}
    assert hermes.sql("PRAGMA integrity_check") == [("ok",)]
    assert hermes.errors() == {}


HOLDER = """
import json, os, subprocess, sys
from hermes_cli import plugins
from hermes_state import SessionDB

db = SessionDB()
path = str(db.db_path)
db.create_session("s", "cli")
plugins.discover_plugins()
opened, inodes = [], []
sys.addaudithook(lambda name, args: name == "open" and "state.db" in str(args[0]) and opened.append(args[0]))

def dump():
    tables = [row[0] for row in db._conn.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
    rows = {table: [dict(row) for row in db._conn.execute(f"SELECT * FROM {table}")] for table in tables}
    rows["sessions"] = [row | {"title": 0, "title_source": 0} for row in rows["sessions"]]
    return rows

untouched = []
for number in range(3):
    db.append_message("s", "user", "Restore the NAS backup")
    db.append_message("s", "assistant", "Done.")
    before = dump()
    event = dict(session_id="s", platform="cli", turn_id=str(number), model="scripted", reason="shutdown")
    for hook in "pre_llm_call transform_llm_output post_llm_call on_session_end on_session_finalize".split():
        plugins.invoke_hook(hook, user_message="Restore the NAS backup", response_text="Done.", **event)
    for name, words in (("scribe", "audit --apply"), ("continuation", "create"), ("continuity", "history")):
        plugins.resolve_plugin_command_result(plugins.get_plugin_command_handler(name)(words))
    untouched.append(dump() == before)
    visit = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).execute('SELECT 1 FROM sessions').fetchall()"
    subprocess.run([sys.executable, "-c", visit, path], check=True)
    wal = db._conn.execute("PRAGMA journal_mode").fetchone()[0] == "wal"
    inodes.append(os.stat(path + "-wal" * wal).st_ino)
print(json.dumps({"opened": opened, "inodes": len(set(inodes)), "untouched": untouched}))
"""


def test_d1_the_host_keeps_its_locks_and_only_titles_change(hermes):
    found = json.loads(hermes.add_bundles(*PLUGINS).script(HOLDER).splitlines()[-1])
    assert found == {"opened": [], "inodes": 1, "untouched": [True] * 3}
    assert hermes.sql("SELECT COUNT(*) FROM messages") == [(6,)] and hermes.title("s")


@pytest.mark.parametrize(
    ("answer", "cause"),
    [(401, "HTTP 401"), (429, "HTTP 429"), (500, "HTTP 500"), ("{ junk", "no title"), (None, "timed out")],
)
def test_a_failing_model_stops_no_chat_and_shows_in_status(gateway, answer, cause):
    hermes, user, release = gateway.hermes, gateway.new_user(), threading.Event()
    hermes.configure({"scribe": {"timeout": 1}})
    hermes.model.side = lambda prompt: answer or (release.wait(60) and "Too late")
    try:
        assert gateway.say(user, f"Mend the fence for {user}") == "Done."
        wait_for(lambda: cause in hermes.errors().get("session-scribe", ""), f"the error {cause}")
        assert cause not in gateway.say(user, "/scribe status")  # in a chat, it could be another person's
        assert cause in hermes.cli("session-scribe", "status").stdout
        assert hermes.title(gateway.session_of(user)).startswith("Mend the fence")
    finally:
        release.set()
        gateway.say(user, "/scribe on")
