"""The front end for a shell: the standalone CLI and `hermes NAME`."""

import os
import sys
from collections.abc import Callable, Sequence
from typing import TextIO

from ..base.errors import UserError, describe
from ..base.records import json_text
from ..base.text import join_lines, one_line, printable
from ..profile.settings import S
from .dispatch import Answer, Dispatcher


def run(dispatcher: Dispatcher[S], words: Sequence[str]) -> int:
    """Run one command, print its result and return its exit code."""
    if any("\udc80" <= character <= "\udcff" for word in words for character in word):
        raise UserError("An argument isn't valid text. Check the terminal's encoding, and type it again.")
    answer = dispatcher.answer(words)
    _write(sys.stdout, _text(answer))
    for warning in answer.result.warnings:
        tell(f"warning: {warning}")
    return answer.result.exit_code


def exit_code_of(work: Callable[[], int]) -> int:
    """A failure that the user can act on becomes one line."""
    try:
        return work()
    except BrokenPipeError:  # as in `list | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (UserError, OSError) as error:
        tell(f"error: {describe(error)}")
        return 2
    except KeyboardInterrupt:
        tell("Stopped. Run the command again to continue.")
        return 130


def tell(line: str) -> None:
    """For the person, not for a program that reads our output."""
    _write(sys.stderr, one_line(line) + "\n")


def can_ask() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def agrees(question: str) -> bool:
    """Anything but a yes is a no."""
    _write(sys.stderr, f"{one_line(question)} [y/N] ")
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _text(answer: Answer) -> str:
    result = answer.result
    if answer.wants_json:
        return json_text(result.data, ascii_only="utf" not in (sys.stdout.encoding or "").lower()) + "\n"
    text = join_lines(result.lead, result.text)
    return text + "\n" if text and result.final_newline else text


def _write(stream: TextIO, text: str) -> None:
    """A console that lacks a character gets its escape."""
    encoding = stream.encoding or "utf-8"
    stream.write(printable(text).encode(encoding, "backslashreplace").decode(encoding))
    stream.flush()
