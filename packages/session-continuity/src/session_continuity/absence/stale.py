"""Earlier looks at things that change by themselves: processes, ports, services and web pages."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from hermes_common.base.clock import PAUSE
from hermes_common.conversation.shell import ShellCommand
from hermes_common.conversation.steps import Fetch, JobLook, Shell, Step

_PROGRAMS = frozenset(
    """ps pgrep pidof top htop jobs lsof ss netstat nc ping dig nslookup curl wget http uptime free df
    nvidia-smi journalctl pg_isready redis-cli tasklist squeue""".split()
)
_VERBS_BY_PROGRAM = {
    "systemctl": ("status", "is-active", "list-units"),
    "service": ("status",),
    "launchctl": ("list", "print"),
    "docker": ("ps", "stats", "logs"),
    "docker-compose": ("ps", "logs"),
    "podman": ("ps", "stats", "logs"),
    "kubectl": ("get", "describe", "top", "logs"),
    "pm2": ("list", "status"),
    "supervisorctl": ("status",),
    "tmux": ("ls", "list-sessions"),
    "gh": ("checks", "status", "watch"),
}
_VERB_WITHIN = 3  # operands
_STARTS_SERVER = re.compile(
    r"\b(?:run (?:dev|serve|start)|npm start|runserver|http\.server|uvicorn|flask run|compose up)\b"
)
_TAKE_TEXT = ("echo", "grep", "git")  # these may name a server without starting it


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


def _live_commands(commands: Sequence[ShellCommand]) -> Iterator[str]:
    """Each with the `grep` that narrows it, if one does."""
    for command, following in zip_longest(commands, commands[1:]):
        if not _is_live(command):
            continue
        if command.joint == "|" and following and following.program == "grep":
            yield f"{command.typed} | {following.typed}"
        else:
            yield command.typed


def _is_live(command: ShellCommand) -> bool:
    if command.program in _PROGRAMS or command.joint == "&":
        return True
    verbs = _VERBS_BY_PROGRAM.get(command.program, ())
    if any(word in verbs for word in command.operands[:_VERB_WITHIN]):
        return True
    return command.program not in _TAKE_TEXT and _STARTS_SERVER.search(command.typed) is not None
