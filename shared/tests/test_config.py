import logging

import pytest

from hermes_common.hermes.runtime import hermes_home
from sample_plugin.commands import PLUGIN
from tests.support.context import Context
from tests.support.terminal import Model, configure


def settings(terminal):
    return terminal.json(PLUGIN, "status")["settings"]


def test_the_entry_wins_key_by_key(terminal):
    own = {"reminders": {"minutes": 5, "levels": "Low, high"}, "folders": "/a"}
    entry = {"settings": {"reminders": {"minutes": 9}, "reminders.enabled": "no"}}
    configure({"sample": own, "plugins": {"entries": {"sample-notes": entry}}})
    found = settings(terminal)
    assert (found["reminders.minutes"], found["reminders.enabled"]) == (9, False)
    assert (found["reminders.levels"], found["folders"]) == (["low", "high"], ["/a"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_config_as_people_save_it(terminal, home, encoding):
    text = 'sample:\r\n  warn_hours: "2"\r\n  language: zh_TW\r\n  announce:\r\n'
    (home / "config.yaml").write_bytes(text.encode(encoding))
    found = settings(terminal)
    assert (found["warn_hours"], found["language"], found["announce"]) == (2, "zh-tw", True)


@pytest.mark.parametrize(
    ("section", "named"),
    [
        ({"warn_hours": -1}, "warn_hours is -1; it must be a number, 0 or more"),
        ({"warn_hours": "soon"}, "warn_hours is 'soon'"),
        ({"warn_hours": True}, "warn_hours is True"),
        ({"drop_hours": float("nan")}, "drop_hours is nan"),
        ({"warn_hours": 20}, "warn_hours must not be above drop_hours"),
        ({"language": "klingon"}, "one of: en, zh-tw"),
        ("yes", "sample must hold"),
    ],
)
def test_a_bad_value_is_named(terminal, section, named):
    configure({"sample": section})
    assert named in terminal.error(PLUGIN, "list")
    assert named in terminal.json(PLUGIN, "status")["problems"][0]
    assert settings(terminal)["warn_hours"] == 4


def test_a_misspelt_key_gets_a_warning_and_a_guess(terminal):
    configure({"sample": {"wran_hours": 2}})
    done = terminal.run(PLUGIN, "list")
    assert done.code == 0 and "Did you mean warn_hours? Allowed: " in done.err


def test_a_hook_logs_a_bad_value_once_and_uses_the_default(db, caplog):
    configure({"sample": {"announce": "perhaps"}})
    ctx = Context(PLUGIN, db, Model("A note"))
    with caplog.at_level(logging.WARNING):
        assert "Notes so far" in ctx.turn("s", "one")
        ctx.turn("s", "two")
    assert ["announce" in record.message for record in caplog.records] == [True]


def test_broken_or_huge_yaml_is_refused_without_quoting_it(terminal, home):
    (home / "config.yaml").write_text("model:\n  note: private words: here\n")
    line = terminal.error(PLUGIN, "list")
    assert "line 2" in line and "private words" not in line
    (home / "config.yaml").write_text("#" * 2_000_000)
    assert "limit of 1 MB" in terminal.error(PLUGIN, "list")


def test_the_active_profile_is_followed(terminal, home, monkeypatch):
    (home / "active_profile").write_text("\ufeffwork\r\n", encoding="utf-8")
    assert "hermes profile use default" in terminal.error(PLUGIN, "status")
    (home / "profiles" / "work").mkdir(parents=True)
    assert hermes_home() == home / "profiles" / "work"
    monkeypatch.setenv("HERMES_HOME", str(home / "profiles" / "other"))
    assert hermes_home() == home / "profiles" / "other"
