import argparse
import os
import subprocess
import sys

import pytest

from hermes_common.base.text import fenced, markdown_text
from sample_plugin.commands import PLUGIN as SAMPLE
from tests.support.context import Context, message_source
from tests.support.history import chat


@pytest.mark.parametrize(
    ("words", "printed"),
    [
        (["--version", "--json"], '"name": "sample-notes"'),
        (["-h"], "hermes notes"),
        (["add", "s", "--", "-5 degrees"], "-5 degrees"),
        ([], "Last hook"),
    ],
)
def test_hermes_parser_passes_every_word_on(db, capsys, words, printed):
    db.add("s", chat("x"))
    add_arguments, handler = Context(SAMPLE, db).subcommands["notes"]
    parser = argparse.ArgumentParser()
    add_arguments(parser.add_subparsers().add_parser("notes"))
    with pytest.raises(SystemExit) as stopped:
        handler(parser.parse_args(["notes", *words]))
    assert stopped.value.code == 0
    assert printed in capsys.readouterr().out


def test_a_user_error_is_one_line(terminal):
    assert "Use one of" in terminal.error(SAMPLE, "frobnicate")
    assert "--help" in terminal.error(SAMPLE, "status", "--nope")


@pytest.mark.parametrize(
    ("typed", "note"),
    [
        ("Bob's plan", "Bob's plan"),
        (r"C:\Users\me  notes", r"C:\Users\me  notes"),
        ('"Quoted whole"', "Quoted whole"),
        ('Say "hi" --loudly', 'Say "hi" --loudly'),
        ("-5 degrees'; DROP TABLE sessions; --", "-5 degrees'; DROP TABLE sessions; --"),
    ],
)
def test_free_text_in_a_slash_command_is_taken_as_typed(db, typed, note):
    db.add("s1", chat("x"))
    assert Context(SAMPLE, db).slash(f"add s1 {typed}") == note


def test_a_messaging_platform_gets_no_terminal_powers_and_no_live_markdown(db):
    db.add("s", chat("x"), source="telegram", user_id="1", chat_id="dm-1", title="``` [a](b) MEDIA:/x")
    ctx = Context(SAMPLE, db)
    assert "isn't available in a chat" in ctx.slash("add --from notes.txt s", sender="1")
    assert "install" not in ctx.slash("help", sender="1")
    listing = ctx.slash("list", sender="1")
    assert listing.startswith("```\n") and listing.count("```") == 2
    assert "MEDIA:" not in listing


def test_an_unidentified_gateway_caller_sees_nothing(db):
    db.add("s", chat("x"), title="Private matter")
    ctx = Context(SAMPLE, db)
    ctx.slash_through_gateway("help", message_source("1"))
    assert "Private" not in ctx.slash("list") and "Give an id" in ctx.slash("show")


def test_control_characters_never_reach_the_terminal(db, terminal):
    db.add("s", chat("x"), title="a\x1b[2Jb\x9b\u202ec")
    assert "abc" in terminal.run(SAMPLE, "list").out
    assert terminal.run(SAMPLE, "list", "--json").out.isascii()


@pytest.mark.parametrize("words", [["list"], ["list", "--json"], ["add", "s", "新标题"], ["show", "没有"]])
def test_a_cp1252_console_is_no_crash(db, words):
    db.add("s", chat("x"), title="发票 → ✅")
    env = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONPATH": str(SAMPLE.info.folder.parent)}
    done = subprocess.run([sys.executable, "-m", "sample_plugin", *words], env=env, capture_output=True)
    assert done.returncode == (2 if words[0] == "show" else 0)
    assert rb"\u" in done.stdout + done.stderr and b"Traceback" not in done.stderr


def test_markdown_shows_text_as_typed():
    assert markdown_text("# a_b *c* <img>\n[x](y) _z_") == r"\# a_b \*c\* \<img\> \[x\](y) \_z\_"
    assert markdown_text("1. first") == r"1\. first"
    assert fenced("a\n````\nb").startswith("`````\n")
