import logging

import pytest

from hermes_common.home import hermes_home
from hermes_continuation.commands import PLUGIN as CONTINUATION
from session_continuity.commands import PLUGIN
from tests.support.context import Context
from tests.support.terminal import configure


def settings(terminal, plugin=PLUGIN):
    return terminal.json(plugin, "status")["settings"]


def test_the_entry_wins_key_by_key(terminal):
    own = {"auto_watch": {"cooldown_minutes": 5, "notify_levels": "Advise, block"}, "watch_repos": "/a"}
    entry = {"settings": {"auto_watch": {"cooldown_minutes": 9}, "advisory.enabled": "no"}}
    configure({"plugins": {"config": {CONTINUATION.name: own}, "entries": {CONTINUATION.name: entry}}})
    found = settings(terminal, CONTINUATION)
    assert (found["auto_watch.cooldown_minutes"], found["advisory.enabled"]) == (9, False)
    assert (found["auto_watch.notify_levels"], found["watch_repos"]) == (["advise", "block"], ["/a"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_config_as_people_save_it(terminal, home, encoding):
    text = (
        'session_continuity:\r\n  gap_threshold_hours: "2"\r\n  language: zh_TW\r\n  inject_into_prompt:\r\n'
    )
    (home / "config.yaml").write_bytes(text.encode(encoding))
    found = settings(terminal)
    assert (found["gap_threshold_hours"], found["language"], found["inject_into_prompt"]) == (
        2,
        "zh-tw",
        True,
    )


@pytest.mark.parametrize(
    ("section", "named"),
    [
        ({"gap_threshold_hours": -1}, "gap_threshold_hours is -1; it must be a number, 0 or more"),
        ({"gap_threshold_hours": "soon"}, "gap_threshold_hours is 'soon'"),
        ({"gap_threshold_hours": True}, "gap_threshold_hours is True"),
        ({"fresh_threshold_hours": float("nan")}, "fresh_threshold_hours is nan"),
        ({"gap_threshold_hours": 20}, "gap_threshold_hours (20) must not be above fresh_threshold_hours"),
        ({"language": "klingon"}, "one of: hinglish, en"),
        ("yes", "session_continuity must hold"),
    ],
)
def test_a_bad_value_is_named(terminal, section, named):
    configure({"session_continuity": section})
    assert named in terminal.error(PLUGIN, "--check")
    assert named in terminal.json(PLUGIN, "status")["problems"][0]
    assert settings(terminal)["gap_threshold_hours"] == 4


def test_a_misspelt_key_gets_a_warning_and_a_guess(terminal):
    configure({"session_continuity": {"gap_treshold_hours": 2}})
    done = terminal.run(PLUGIN, "--check")
    assert done.code == 0 and "Did you mean gap_threshold_hours? Allowed: " in done.err


def test_a_hook_logs_a_bad_value_once_and_uses_the_default(db, caplog):
    configure({"session_continuity": {"inject_into_prompt": "perhaps"}})
    ctx = Context(PLUGIN, db)
    with caplog.at_level(logging.WARNING):
        assert "FRESH" in ctx.turn("s", "one")
        ctx.turn("s", "two")
    assert ["inject_into_prompt" in record.message for record in caplog.records] == [True]


def test_broken_or_huge_yaml_is_refused_without_quoting_it(terminal, home):
    (home / "config.yaml").write_text("model:\n  note: private words: here\n")
    line = terminal.error(PLUGIN, "--check")
    assert "line 2" in line and "private words" not in line
    (home / "config.yaml").write_text("#" * 2_000_000)
    assert "limit of 1 MB" in terminal.error(PLUGIN, "--check")


def test_the_active_profile_is_followed(terminal, home, monkeypatch):
    (home / "active_profile").write_text("\ufeffwork\r\n", encoding="utf-8")
    assert "hermes profile use default" in terminal.error(PLUGIN, "status")
    (home / "profiles" / "work").mkdir(parents=True)
    assert hermes_home() == home / "profiles" / "work"
    monkeypatch.setenv("HERMES_HOME", str(home / "profiles" / "other"))
    assert hermes_home() == home / "profiles" / "other"
