"""What the plugins do to state.db while Hermes holds it open."""

import json

from tests.support.plugins import PLUGINS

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
