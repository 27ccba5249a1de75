"""The shapes that Hermes 0.22 stores, and its choices that we follow."""

import json
import sqlite3
from contextlib import closing

import pytest

from hermes_common.conversation.caller import Caller
from hermes_common.hermes.runtime import active_profile
from sample_plugin.commands import PLUGIN as SAMPLE
from tests.support.history import chat
from tests.support.terminal import configure

IMPORTED = json.dumps({"imported_from": {"tool": "next-agent", "path": "/logs/1.jsonl"}})


@pytest.mark.parametrize(
    ("row", "is_local"),
    [
        ({"source": "oneshot"}, True),
        ({"source": "desktop", "user_id": "oauth:7"}, True),
        ({"source": "next-front-end", "cwd": "/work"}, True),
        ({"source": "next-agent", "origin_json": IMPORTED}, True),
        ({"source": "next-platform"}, False),
        ({"source": "next-platform", "cwd": "/work", "chat_id": "5"}, False),
        ({"source": "next-platform", "cwd": "/work", "user_id": "5"}, False),
        ({"source": "hermes_browser"}, False),
        ({"source": "api_server", "cwd": "/work"}, False),
        ({"source": "webhook", "cwd": "/work"}, False),
    ],
)
def test_a_local_session_has_a_sign_of_this_machine_and_no_chat(db, row, is_local):
    db.add("s", chat("Hello"), **row)
    with active_profile(SAMPLE.info).history() as history:
        assert Caller.of(history.session("s")).is_owner == is_local
        assert bool(list(history.recent(Caller()))) == is_local


@pytest.mark.parametrize(
    ("hermes_mode", "configured", "ours"),
    [("wal", "wal", "wal"), ("delete", "wal", "delete"), ("wal", "delete", "delete")],
)
def test_our_database_uses_wal_only_where_hermes_does(db, hermes_mode, configured, ours):
    db.sql(f"PRAGMA journal_mode = {hermes_mode}")
    configure({"database": {"journal_mode": configured}})
    store = active_profile(SAMPLE.info).store
    with store.write():
        pass
    with closing(sqlite3.connect(store.path)) as made:
        assert made.execute("PRAGMA journal_mode").fetchone() == (ours,)


@pytest.mark.parametrize(("version", "warns"), [(31, False), (33, True)])
def test_status_warns_of_a_schema_that_we_never_ran(db, terminal, version, warns):
    db.sql("CREATE TABLE schema_version (version INTEGER NOT NULL)")
    db.sql("INSERT INTO schema_version VALUES (?)", version)
    problems = terminal.json(SAMPLE, "status")["problems"]
    assert any(f"schema {version}" in problem for problem in problems) == warns
