"""A profile of its own for each test that shares a dashboard."""

import shutil
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from .history import StateDb
from .plugins import PLUGINS

_numbers = count(1)


@dataclass(frozen=True)
class ScratchProfile:
    name: str
    home: Path
    db: StateDb  # with the real Hermes' schema, and no session yet


def new_profile(hermes):
    name = f"test{next(_numbers)}"
    home = hermes.home / "profiles" / name
    hermes.prepare(home)
    hermes.configure({"plugins": {"enabled": [plugin.info.name for plugin in PLUGINS]}}, home)
    shutil.copy(_empty_history(hermes), home / "state.db")
    return ScratchProfile(name, home, real_history(home))


def real_history(home):
    """The helper for a state.db that Hermes made."""
    db = StateDb(home, create=False)
    db.newer = bool(db.sql("SELECT 1 FROM pragma_table_info('sessions') WHERE name = 'title_source'"))
    return db


def _empty_history(hermes):
    path = hermes.home.parent / "empty.db"
    if not path.exists():
        code = "import pathlib, sys, hermes_state; hermes_state.SessionDB(pathlib.Path(sys.argv[1])).close()"
        hermes.script(code, path)
    return path
