"""Whatever is broken, the chat goes on and `status` names the cause."""

import errno
import os
import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from hermes_common.base import store
from tests.support.context import Context
from tests.support.history import StateDb, chat
from tests.support.plugins import CONTINUITY, SCRIBE, each_plugin
from tests.support.terminal import Model


def fire_a_turn(plugin, db, expected_error=None):
    ctx = Context(plugin, db, Model("Build repair"))
    if expected_error:
        ctx.expect_error(expected_error)
    event = {"session_id": "s", "platform": "cli", "turn_id": "t", "reason": "shutdown"}
    for hook in (
        "pre_llm_call",
        "transform_llm_output",
        "post_llm_call",
        "on_session_end",
        "on_session_finalize",
    ):
        ctx.fire(hook, user_message="Fix the build", is_first_turn=True, response_text="ok", **event)
    ctx.settle()


def cause(terminal, plugin):
    status = terminal.json(plugin, "status")
    return " ".join([*status["problems"], (status["last_error"] or {}).get("message", "")]).strip()


def own_database(home, plugin):
    (home / "plugin-data" / plugin.info.name).mkdir(parents=True)
    return home / "plugin-data" / plugin.info.name / "data.db"


@each_plugin
def test_a_locked_state_db(db, terminal, plugin, monkeypatch):
    monkeypatch.setattr("hermes_common.app.host.HOOK_PATIENCE", 0.01)
    db.add("s", chat("Fix the build"))
    with closing(sqlite3.connect(db.path, isolation_level=None)) as holder:
        holder.execute("BEGIN EXCLUSIVE")
        fire_a_turn(plugin, db, expected_error="state.db is locked")
    assert "state.db is locked" in cause(terminal, plugin)


@each_plugin
def test_a_damaged_state_db_is_left_as_it_is(db, terminal, plugin):
    db.path.write_bytes(b"not a database" * 100)
    fire_a_turn(plugin, db, expected_error="state.db is damaged")
    assert "state.db is damaged" in cause(terminal, plugin)
    assert db.path.read_bytes() == b"not a database" * 100


@each_plugin
def test_a_missing_state_db_is_not_created(home, terminal, plugin):
    fire_a_turn(plugin, None)
    assert not (home / "state.db").exists()
    assert terminal.json(plugin, "status")["history"] == "none yet: state.db is missing"


@each_plugin
def test_unknown_columns_are_fine_and_a_lost_one_is_named(db, terminal, plugin):
    db.sql("ALTER TABLE sessions ADD COLUMN novelty BLOB")
    db.sql("ALTER TABLE messages DROP COLUMN observed")
    db.add("s", chat("Fix the build"))
    fire_a_turn(plugin, db)
    assert cause(terminal, plugin) == ""
    db.sql("ALTER TABLE messages RENAME COLUMN content TO body")
    assert "messages lacks content" in cause(terminal, plugin)


@each_plugin
@pytest.mark.parametrize("fault", ["damaged", "newer release"])
def test_our_own_database_is_never_rewritten(db, home, terminal, plugin, fault):
    db.add("s", chat("Fix the build"))
    path = own_database(home, plugin)
    if fault == "damaged":
        path.write_bytes(b"scrambled" * 100)
    else:
        with closing(sqlite3.connect(path)) as newer:
            newer.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    fire_a_turn(plugin, db, expected_error=fault)
    assert fault in cause(terminal, plugin)
    assert path.read_bytes() == before and db.title("s") is None


@each_plugin
@pytest.mark.parametrize("fault", ["full", "read-only"])
def test_a_disk_that_takes_no_writes(db, terminal, monkeypatch, plugin, fault):
    def refuse(*_, **__):
        code = errno.ENOSPC if fault == "full" else errno.EROFS
        raise OSError(code, os.strerror(code))

    db.add("s", chat("Fix the build"))
    monkeypatch.setattr(os, "mkdir", refuse)
    monkeypatch.setattr(os, "access", lambda *_: fault == "full")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    fire_a_turn(plugin, db)
    assert f"is {fault}" in cause(terminal, plugin)


def test_a_database_that_is_moved_aside_starts_afresh(db, home, terminal):
    terminal.run(CONTINUITY, "--record")
    if os.name == "nt":  # Windows can't delete an open file
        store.close_all()
    shutil.rmtree(home / "plugin-data")
    assert "FRESH" in Context(CONTINUITY, db).turn("s", "hello")


def test_two_profiles_in_one_process_stay_apart(db, tmp_path, monkeypatch, terminal):
    (tmp_path / "second").mkdir()
    other = StateDb(tmp_path / "second")
    contexts = [Context(plugin, db, Model("Lease review", "Bread baking")) for plugin in (CONTINUITY, SCRIBE)]
    notes = [contexts[0].turn("a", "hello")]
    contexts[1].turn("s", "Review my lease")
    monkeypatch.setenv("HERMES_HOME", str(tmp_path / "second"))
    for ctx in contexts:
        ctx.db = other
    notes.append(contexts[0].turn("b", "hello"))
    contexts[1].turn("s", "Bake some bread")
    assert all("no record of an earlier conversation" in note for note in notes)
    assert (db.title("s"), other.title("s")) == ("Lease review", "Bread baking")


@pytest.mark.skipif(os.name == "nt", reason="Windows has no mode bits")
@each_plugin
def test_own_data_is_for_the_owner_only(db, home, plugin):
    db.add("s", chat("Fix the build"))
    fire_a_turn(plugin, db)
    paths = list((home / "plugin-data").rglob("*"))
    assert paths and not [path for path in paths if path.stat().st_mode & 0o077]
