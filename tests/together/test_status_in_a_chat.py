import pytest

from session_scribe.commands import PLUGIN as SCRIBE
from tests.support.context import Context
from tests.support.people import data
from tests.support.plugins import PLUGINS


@pytest.mark.parametrize("plugin", PLUGINS, ids=lambda plugin: plugin.info.name)
def test_a_chat_sees_no_path_of_the_servers(db, home, terminal, plugin):
    ctx = Context(plugin, db)
    assert data(ctx.slash("status --json", sender="1")).keys() == terminal.json(plugin, "status").keys()
    store = home / "plugin-data" / plugin.info.name / "data.db"
    store.parent.mkdir(parents=True, exist_ok=True)
    store.write_bytes(b"not a database" * 100)
    for words in ("status", "status --json"):
        shown = ctx.slash(words, sender="1").replace("\u2060", "")
        assert "data.db is damaged" in shown
        assert home.parent.name not in shown and plugin.info.folder.name not in shown
    assert str(home) in ctx.slash("status")


def test_a_bare_scribe_is_help_in_a_chat_and_status_in_a_terminal(db, terminal):
    ctx = Context(SCRIBE, db)
    assert "Usage: /scribe COMMAND" in ctx.slash("", sender="1")
    assert "Last hook" in ctx.slash("")
    assert "Last hook" in terminal.run(SCRIBE).out
