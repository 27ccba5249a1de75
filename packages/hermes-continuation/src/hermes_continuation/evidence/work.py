"""What the agent made, sent, consulted and planned, from its tool calls."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hermes_common.patterns import lazy
from hermes_common.toollog.shell import Command
from hermes_common.toollog.steps import Step

TODO_STATES = ("completed", "in_progress", "pending", "cancelled")

_URL = lazy(r"https?://[^\s\"'<>\\]+")
_GIT_REFUSED = lazy(
    r"nothing to commit|no changes added|^fatal:|^error:|\[rejected\]|^GraphQL:", re.MULTILINE
)
_OUTWARD = lazy(r"(?:^|[_./-])(?:send|sendmail|mail|post|publish|deploy|release|upload)(?:$|[_.-])")
_OUTWARD_TOOL = lazy(r"(?:^|_)(?:send|post|publish|create|upload|generate|schedule)(?:$|_)")
_SHIPPERS = frozenset(
    ("npm", "cargo", "uv", "twine", "docker", "kubectl", "terraform", "helm", "make", "hermes", "fly")
)


_REHEARSAL = ("--dry-run", "--dryrun", "--help", "--version")


class Action(NamedTuple):
    kind: str  # commit, push, pull request, job, message, folder or other
    text: str
    step: int


def todos(steps: Sequence[Step]) -> dict[str, list[str]]:
    """The list as it last stood. A result that was cut off leaves the call's own list to go by."""
    items: dict[object, dict[str, object]] = {}
    for step in steps:
        if step.tool in ("todo", "todo_list") and not step.failed:
            whole = isinstance(step.result.get("todos"), list)
            listed = step.result["todos"] if whole else step.arguments.get("todos")
            if isinstance(listed, list):
                items = items if not whole and step.arguments.get("merge") else {}
                for number, item in enumerate(item for item in listed if isinstance(item, dict)):
                    key = str(item.get("id", number))
                    items[key] = items.get(key, {}) | item
    return {
        state: [str(item.get("content", "")) for item in items.values() if item.get("status") == state]
        for state in TODO_STATES
    }


def actions(steps: Sequence[Step]) -> Iterator[Action]:
    """Things that exist outside the work tree now, and must not be done twice."""
    for number, step in enumerate(steps):
        for command, _ in step.commands:
            if found := _by_command(command, step):
                yield Action(*found, number)
        if not step.failed and (found := _by_tool(step)):
            yield Action(*found, number)


def urls(steps: Sequence[Step]) -> Iterator[str]:
    for step in steps:
        if step.tool.startswith(("web_", "browser_")):
            yield from _URL.findall(str(step.arguments.get("urls") or step.arguments.get("url") or ""))
        for command, _ in step.commands:
            if command.program in ("curl", "wget"):
                yield from _URL.findall(" ".join(command.words))


def skills(steps: Sequence[Step]) -> Iterator[str]:
    return (step.argument("name") for step in steps if step.tool == "skill_view" and not step.failed)


def _by_command(command: Command, step: Step) -> tuple[str, str] | None:
    verb, words, output = command.git_verb, command.words, step.output
    if verb == "commit" and (made := re.search(r"^\[[^\]\n]+ [0-9a-f]{7,}\] .*", output, re.MULTILINE)):
        return "commit", made[0]
    if any(word.startswith(_REHEARSAL) for word in words) or (
        verb == "tag" and {"-l", "--list"} & set(words)
    ):
        return None
    if verb == "push" and re.search(r"(?m)^ [ *+] ?(?:\[new \w+\]|[0-9a-f]{7,}\.\.)", output):
        return "push", command.typed
    if step.failed or ((verb or command.program == "gh") and _GIT_REFUSED.search(output)):
        return None
    if command.program == "mkdir":
        return "folder", " ".join(command.operands)
    if verb in ("commit", "push") or (verb == "tag" and len(command.operands) > 1):
        return "other" if verb == "tag" else verb, command.typed
    if command.program in ("gh", "glab") and {"create", "merge", "comment", "close"} & set(words[2:3]):
        link = "".join(_URL.findall(output)[-1:])
        return "pull request" if words[1] in ("pr", "mr") else "other", f"{link} {command.typed}".strip()
    if step.arguments.get("background") and command is step.commands[-1][0]:
        return "job", f"{command.typed} (in the background)"
    script = command.operands[:1] if re.match(r"python|node|bash$|sh$", command.program) else []
    ships = command.program in _SHIPPERS and {"publish", "push", "apply", "deploy", "upload", "send"} & set(
        words[1:3]
    )
    posts = command.program == "curl" and {"POST", "PUT", "PATCH", "DELETE", "-d", "--data"} & set(words)
    named = "-c" not in words and any(_OUTWARD.search(name) for name in (command.program, *script))
    return ("other", command.typed) if ships or posts or named else None


def _by_tool(step: Step) -> tuple[str, str] | None:
    verb = step.argument("action")
    if verb in ("list", "view", "get"):
        return None
    details = ", ".join(
        f"{k}={v}" for k, v in step.arguments.items() if isinstance(v, str) and k != "content"
    )
    if step.tool.startswith("cronjob"):
        return "job", f"{step.tool} {step.result.get('job_id', '')}: {details}"
    if step.tool == "skill_manage" or _OUTWARD_TOOL.search(step.tool):
        return "message" if "send" in step.tool else "other", f"{step.tool}: {details}"
    return None
