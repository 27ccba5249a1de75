import argparse
import os
import subprocess
import sys

import pytest

from hermes_common.commands import chat, dispatch
from hermes_common.text import fenced, markdown_text
from tests.support.context import Context, message_source
from tests.support.hermes import CONTINUATION, CONTINUITY, PLUGINS, SCRIBE
from tests.support.history import chat as talk

each_plugin = pytest.mark.parametrize("plugin", PLUGINS, ids=lambda plugin: plugin.name)


@each_plugin
def test_every_command_has_a_handler_help_and_examples_that_parse(terminal, plugin):
    assert terminal.json(plugin, "--version") == {"name": plugin.name, "version": plugin.version}
    for command in plugin.commands:
        assert callable(plugin.load(command.handler))
        assert command.name in terminal.run(plugin, "--help").out
        assert f"{plugin.cli} {command.examples[0]}" in terminal.run(plugin, command.name, "--help").out
        for name, *words in map(chat.split, command.examples):
            assert plugin.command(name) is command and dispatch.parse(command, words, plugin.cli)


@pytest.mark.parametrize(
    ("words", "printed"),
    [
        (["--version", "--json"], '"name": "session-scribe"'),
        (["-h"], "hermes scribe"),
        (["rename", "s", "--", "-5 degrees"], "-5 degrees"),
        ([], "Automatic titles"),
    ],
)
def test_hermes_parser_passes_every_word_on(db, capsys, words, printed):
    db.add("s", talk("x"))
    add_arguments, handler = Context(SCRIBE, db).subcommands["scribe"]
    parser = argparse.ArgumentParser()
    add_arguments(parser.add_subparsers().add_parser("scribe"))
    with pytest.raises(SystemExit) as stopped:
        handler(parser.parse_args(["scribe", *words]))
    assert stopped.value.code == 0
    assert printed in capsys.readouterr().out


@each_plugin
def test_a_user_error_is_one_line(terminal, plugin):
    assert "Use one of" in terminal.error(plugin, "frobnicate")
    assert "--help" in terminal.error(plugin, "status", "--nope")


@pytest.mark.parametrize(
    ("plugin", "words"),
    [
        *((plugin, "status") for plugin in PLUGINS),
        *((SCRIBE, words) for words in ("list", "missing", "audit", "undo", "retitle --scan")),
        *((CONTINUATION, words) for words in ("list", "watch", "watch --all", "doctor", "prepare", "review")),
        *((CONTINUITY, words) for words in ("--check", "history")),
    ],
    ids=lambda value: getattr(value, "name", value),
)
def test_no_history_is_no_error_and_looking_writes_nothing(terminal, home, project, plugin, words):
    assert terminal.run(plugin, *words.split()).code == 0
    assert list(home.iterdir()) == list(project.iterdir()) == []


@pytest.mark.parametrize(
    ("typed", "title"),
    [
        ("Bob's plan", "Bob's plan"),
        (r"C:\Users\me  notes", r"C:\Users\me notes"),
        ('"Quoted whole"', "Quoted whole"),
        ('Say "hi" --loudly', 'Say "hi" --loudly'),
        ("-5 degrees'; DROP TABLE sessions; --", "-5 degrees'; DROP TABLE sessions; --"),
    ],
)
def test_free_text_in_a_slash_command_is_taken_as_typed(db, typed, title):
    db.add("s1", talk("x"))
    Context(SCRIBE, db).slash(f"rename s1 {typed}")
    assert db.title("s1") == title


def test_a_messaging_platform_gets_no_terminal_powers_and_no_live_markdown(db):
    db.add("s", talk("x"), source="telegram", user_id="1", chat_id="dm-1", title="``` [a](b) MEDIA:/x")
    ctx = Context(SCRIBE, db)
    assert "isn't available in a chat" in ctx.slash("suggest --from /etc/hostname", sender="1")
    assert "install" not in ctx.slash("help", sender="1")
    assert ctx.slash("list", sender="1").startswith("````\n")


def test_an_unidentified_gateway_caller_sees_nothing(db):
    db.add("s", talk("x"), title="Private matter")
    ctx = Context(SCRIBE, db)
    ctx.slash_through_gateway("help", message_source("1"))
    assert "Private" not in ctx.slash("list") and "Give an id" in ctx.slash("show")


def test_the_agents_terminal_acts_for_the_person_that_it_serves(db, terminal, monkeypatch):
    db.add("mine", talk("x"), source="telegram", user_id="1", chat_id="1", title="Mine")
    db.add("theirs", talk("x"), source="telegram", user_id="2", chat_id="2", title="Theirs")
    monkeypatch.setenv("HERMES_SESSION_ID", "mine")
    assert [row["id"] for row in terminal.json(SCRIBE, "list")["sessions"]] == ["mine"]


def test_control_characters_never_reach_the_terminal(db, terminal):
    db.add("s", talk("x"), title="a\x1b[2Jb\x9b\u202ec")
    assert "abc" in terminal.run(SCRIBE, "list").out
    assert terminal.run(SCRIBE, "list", "--json").out.isascii()


@pytest.mark.parametrize("words", [["list"], ["list", "--json"], ["rename", "s", "新标题"], ["show", "没有"]])
def test_a_cp1252_console_is_no_crash(db, words):
    db.add("s", talk("x"), title="发票 → ✅")
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([sys.executable, "-m", "session_scribe", *words], env=env, capture_output=True)
    assert done.returncode == (2 if words[0] == "show" else 0)
    assert rb"\u" in done.stdout + done.stderr and b"Traceback" not in done.stderr


def test_markdown_shows_text_as_typed():
    assert markdown_text("# a_b *c* <img>\n[x](y) _z_") == r"\# a_b \*c\* \<img\> \[x\](y) \_z\_"
    assert markdown_text("1. first") == r"1\. first"
    assert fenced("a\n````\nb").startswith("`````\n")
