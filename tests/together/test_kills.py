"""A kill at any step leaves a usable state. Each command is killed at each of its steps in turn."""

import json
import os
import shutil
import subprocess
import sys
from itertools import count

import pytest

from hermes_common.app.bundle import bundle_files
from hermes_common.app.installer import write_files
from hermes_common.base import store
from tests.support.history import chat
from tests.support.plugins import CONTINUATION, SCRIBE

pytestmark = pytest.mark.slow

# A step is a rename, a removal or an SQL statement that writes. Hermes itself is left out.
KILLED = """
import importlib, os, sqlite3, sys
from hermes_common.app import installer

left, connect = int(sys.argv[1]), sqlite3.connect

def step():
    global left
    if (left := left - 1) == 0:
        os._exit(9)

def watched(*arguments, **options):
    db = connect(*arguments, **options)
    writes = ("COMMIT", "CREATE TABLE", "PRAGMA user_version =", "UPDATE sessions")
    db.set_trace_callback(lambda sql: arguments[0] != ":memory:" and sql.startswith(writes) and step())
    return db

def audit(event, arguments):
    bulk = "lib_" in str(arguments[:1]) and "plugin.py" not in str(arguments[:1])
    if event in ("os.rename", "shutil.rmtree") and not bulk and "__pycache__" not in str(arguments):
        step()

sqlite3.connect, os.fsync = watched, lambda _: None
installer._prove_loading = lambda hermes, profile: str(profile.home / "plugins" / profile.plugin.name)
sys.addaudithook(audit)
sys.exit(importlib.import_module(sys.argv[2] + ".cli").main(sys.argv[3:]))
"""


def after_each_kill(folders, plugin, *words):
    """Yields after each kill, and puts `folders` back as they were before the next."""
    for folder in folders:
        shutil.copytree(folder, f"{folder}-saved")
    for step in count(1):
        done = subprocess.run(
            [sys.executable, "-c", KILLED, str(step), plugin.info.folder.name, *words], capture_output=True
        )
        if done.returncode == 0:
            assert step > 3, "too few steps were seen"
            return
        assert done.returncode == 9, done.stderr
        yield step
        store.close_all()
        for folder in folders:
            for path in folder.iterdir():
                shutil.rmtree(path) if path.is_dir() else os.remove(path)  # noqa: PTH107
            shutil.copytree(f"{folder}-saved", folder, dirs_exist_ok=True)


def test_a_batch_and_its_migration(db, home, terminal):
    ids = [db.add(f"s{n}", chat(f"Topic number {n}")) for n in range(2)]
    for step in after_each_kill([home], SCRIBE, "retitle", "--scan", "--no-model"):
        if step % 2:
            terminal.json(SCRIBE, "retitle", "--scan", "--no-model")
            assert all(row["origin"] == "scribe-phrase" for row in terminal.json(SCRIBE, "list")["sessions"])
            assert all(map(db.title, ids))
        terminal.json(SCRIBE, "undo")
        assert not any(map(db.title, ids))


def test_applying_an_audit(new_db, home, terminal):
    ids = [
        new_db.add(f"s{n}", chat(f"Topic number {n}"), title=f"{{ #{n}", title_source="llm") for n in range(2)
    ]
    terminal.json(SCRIBE, "audit")
    store.close_all()
    for _ in after_each_kill([home], SCRIBE, "audit", "--apply"):
        terminal.json(SCRIBE, "undo")
        assert list(map(new_db.title, ids)) == ["{ #0", "{ #1"]


def test_a_packet_write(home, project, terminal):
    for _ in after_each_kill([home, project], CONTINUATION, "create", "--goal", "Killed"):
        for path in project.glob(".hermes/handoffs/*.json"):
            assert (
                json.loads(path.read_bytes())["current_goal"] == "Killed" and path.with_suffix(".md").exists()
            )
        terminal.json(CONTINUATION, "create", "--goal", "Afterwards")
        assert "Afterwards" in terminal.run(CONTINUATION, "resume").out


def loads(folder):
    code = "import importlib, sys; sys.path.insert(0, '.'); importlib.import_module(sys.argv[1]).register"
    return (
        subprocess.run([sys.executable, "-I", "-S", "-c", code, folder.name], cwd=folder.parent).returncode
        == 0
    )


def test_a_first_install(home):
    (home / "config.yaml").write_text("plugins: {enabled: [session-scribe]}")
    folder = home / "plugins" / SCRIBE.info.name
    for _ in after_each_kill([home], SCRIBE, "install", "--hermes", sys.executable):
        assert not folder.exists() or loads(folder)
        again = [
            sys.executable,
            "-c",
            KILLED,
            "0",
            SCRIBE.info.folder.name,
            "install",
            "--hermes",
            sys.executable,
        ]
        assert subprocess.run(again, capture_output=True).returncode == 0


def test_an_upgrade(home):
    (home / "config.yaml").write_text("plugins: {enabled: [session-scribe]}")
    folder = home / "plugins" / SCRIBE.info.name
    older = {name.replace("lib_", "lib_old"): data for name, data in bundle_files(SCRIBE).items()}
    write_files(folder, older | {"__init__.py": older["__init__.py"].replace(b"lib_", b"lib_old")})
    for _ in after_each_kill([home], SCRIBE, "install", "--hermes", sys.executable):
        assert loads(folder)
    assert len(list(folder.glob("lib_*"))) == 2, "a running Hermes keeps the code that it started with"
