"""Earlier looks at things that change by themselves: processes, services, remote state and web pages."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from hermes_common.base.clock import PAUSE
from hermes_common.conversation.shell import ShellCommand
from hermes_common.conversation.steps import Fetch, JobLook, Send, Shell, Step

from .live_commands import first_verb_looks, is_live

# Tools of MCP servers, and Hermes' own for smart homes, boards, schedules and social networks.
_REMOTE_TOOL = re.compile(r"(?:mcp|ha|kanban|cronjob|x|discord|feishu)(?:_|$)")
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+")


@dataclass(frozen=True)
class StaleLook:
    description: str
    at: float  # when it last ran


def stale_looks(steps: Sequence[Step], now: float) -> list[StaleLook]:
    """The latest first."""
    last_ran = {look: step.at for step in steps if step.at and step.ran for look in _looks(step)}
    stale = [StaleLook(look, at) for look, at in last_ran.items() if now - at >= PAUSE]
    return sorted(stale, key=lambda look: -look.at)


def _looks(step: Step) -> Iterator[str]:
    match step.deed:
        case JobLook():
            yield "background process status"
        case Fetch(query=query) if query:
            yield f"search {query}"
        case Fetch(urls=urls):
            yield from urls
        case Shell(commands=commands, background=True) if commands:
            yield commands[-1].typed
        case Shell(commands=commands):
            yield from _live_commands(commands)
        case None | Send() if _is_remote_look(step):
            yield step.tool


def _is_remote_look(step: Step) -> bool:
    """Its name has the verb or, for a tool with several actions, an argument is one."""
    if not _REMOTE_TOOL.match(step.tool):
        return False
    words = [word.lower() for word in _NAME_WORD.findall(step.tool)]
    actions = step.arguments if step.deed is None else ()
    return first_verb_looks([*words, *actions])


def _live_commands(commands: Sequence[ShellCommand]) -> Iterator[str]:
    """Each with the `grep` that narrows it, if one does."""
    for command, following in zip_longest(commands, commands[1:]):
        if not is_live(command):
            continue
        if command.joint == "|" and following and following.program == "grep":
            yield f"{command.typed} | {following.typed}"
        else:
            yield command.typed
