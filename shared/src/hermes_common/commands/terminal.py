"""The front end for a shell: the standalone CLI and `hermes NAME`."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TextIO

from ..caller import Caller
from ..errors import UserError, describe
from ..history.lookup import caller_of
from ..llm import Completer
from ..profile import Profile
from ..text import one_line, printable
from .dispatch import as_json, dispatch
from .table import NeedsModel, Place, Plugin


def run(plugin: Plugin[Any], words: Sequence[str] | None = None, model: Completer | None = None) -> int:
    """Run one command and return its exit code. Only Hermes passes a `model`."""
    words = sys.argv[1:] if words is None else words
    prefix = f"hermes {plugin.subcommand}" if model else plugin.cli
    try:
        if any("\udc80" <= character <= "\udcff" for word in words for character in word):
            raise UserError("An argument isn't valid text. Check the terminal's encoding, and type it again.")
        try:
            place = Place(prefix, _caller(plugin), Path.cwd(), model, progress=_progress)
            result, wants_json = dispatch(plugin, words, place)
        except NeedsModel:
            return _hand_over(plugin, words)
        text = "\n".join(filter(None, (result.lead, result.text)))
        if wants_json:
            text = as_json(result.data, ascii_only="utf" not in (sys.stdout.encoding or "").lower())
        _write(sys.stdout, text + ("\n" if text and (result.final_newline or wants_json) else ""))
        for warning in result.warnings:
            _write(sys.stderr, f"warning: {one_line(warning)}\n")
    except BrokenPipeError:  # as in `list | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (UserError, OSError) as error:
        _write(sys.stderr, f"error: {describe(error)}\n")
        return 2
    except KeyboardInterrupt:
        _write(sys.stderr, "Stopped. Run the command again to continue.\n")
        return 130
    return result.exit_code


def _caller(plugin: Plugin[Any]) -> Caller:
    """When the agent runs us through its terminal tool, we act for the person that it is talking to."""
    session_id = os.environ.get("HERMES_SESSION_ID")
    if not session_id:
        return Caller()
    try:
        with Profile.active(plugin).history() as history:
            caller = caller_of(history, session_id)
    except UserError:  # a command that needs the history will say what is wrong with it
        return Caller()
    # A scheduled job is the profile's own.
    return caller if caller and caller.platform != "cron" else Caller()


def _hand_over(plugin: Plugin[Any], words: Sequence[str]) -> int:
    """Where Hermes can't take the command, it runs with no model."""
    from ..host.program import Hermes

    profile = Profile.active(plugin)
    try:
        if not profile.enabled:
            raise UserError(f"The model is reached through Hermes: run `{plugin.cli} install`.")
        hermes = Hermes.find(profile.home)
    except UserError as error:
        _write(sys.stderr, f"warning: Working with no model. {error}\n")
        end = words.index("--") if "--" in words else len(words)
        return run(plugin, [*words[:end], "--no-model", *words[end:]])
    return hermes.take_over(plugin.subcommand, *words)


def _progress(line: str) -> None:
    _write(sys.stderr, one_line(line) + "\n")


def _write(stream: TextIO, text: str) -> None:
    """A console that lacks a character gets its escape."""
    encoding = stream.encoding or "utf-8"
    stream.write(printable(text).encode(encoding, "backslashreplace").decode(encoding))
    stream.flush()
