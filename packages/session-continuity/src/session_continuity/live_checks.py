"""Earlier looks at things that change by themselves: processes, ports, services and web pages."""

import re
from collections.abc import Iterator, Sequence

from hermes_common.patterns import lazy
from hermes_common.toollog.shell import Command
from hermes_common.toollog.steps import Step

_PROGRAMS = frozenset(
    """ps pgrep pidof top htop jobs lsof ss netstat nc ping dig nslookup curl wget http uptime free df
    nvidia-smi journalctl pg_isready redis-cli tasklist squeue""".split()
)
_WITH_VERBS = {
    "systemctl": "status is-active list-units",
    "service": "status",
    "launchctl": "list print",
    "docker": "ps stats logs",
    "docker-compose": "ps logs",
    "podman": "ps stats logs",
    "kubectl": "get describe top logs",
    "pm2": "list status",
    "supervisorctl": "status",
    "tmux": "ls list-sessions",
    "gh": "checks status watch",
}
_SERVER = lazy(
    r"\b(?:run (?:dev|serve|start)|npm start|runserver|http\.server|uvicorn|flask run|compose up)\b"
)


def live_checks(steps: Sequence[Step]) -> list[tuple[str, float]]:
    """Each check with when it last ran, the latest first."""
    ran = [step for step in steps if step.at and step.result and not step.result.get("error")]
    found = {check: step.at for step in ran for check in _checks(step)}
    return sorted(found.items(), key=lambda item: -item[1])


def _checks(step: Step) -> Iterator[str]:
    if step.tool == "process" and step.argument("action") in ("list", "poll", "log", "wait"):
        yield "background process status"
    elif step.tool == "web_search":
        yield f"search {step.argument('query')}"
    elif step.tool in ("web_extract", "browser_navigate"):
        yield from re.findall(
            r"https?://[^\s\"'<>]+", str(step.arguments.get("urls") or step.argument("url"))
        )
    commands = [command for command, _ in step.commands]
    if commands and step.arguments.get("background"):
        yield commands[-1].typed
        return
    for place, command in enumerate(commands):
        if _is_live(command):
            filtered = (
                command.joint == "|" and commands[place + 1 :] and commands[place + 1].program == "grep"
            )
            yield f"{command.typed} | {commands[place + 1].typed}" if filtered else command.typed


def _is_live(command: Command) -> bool:
    verbs = _WITH_VERBS.get(command.program, "").split()
    started = command.joint == "&" or (
        command.program not in ("echo", "grep", "git") and _SERVER.search(command.typed)
    )
    return bool(command.program in _PROGRAMS or set(verbs) & set(command.operands[:3]) or started)
