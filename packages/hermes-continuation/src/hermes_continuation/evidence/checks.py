"""Tests, linters and builds, as the tool record shows them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from hermes_common.patterns import lazy
from hermes_common.toollog.files import FileUse, edits_in_place, writes_by_script
from hermes_common.toollog.shell import Command
from hermes_common.toollog.steps import Step

from .runners import SETUP, kind_of, outcome

Status = Literal["passed", "failing", "stale", "unknown"]

_COSMETIC = lazy(r"-[qvxs]+$|--(?:quiet|verbose|tb|color|no-header|silent|no-color)\b|-r[a-zA-Z]$")
_MOVES_TREE = frozenset(("pull", "merge", "rebase", "apply", "am", "revert", "cherry-pick", "restore"))
# No check depends on these: caches, and notes or logs put straight into the temporary folder.
_SCRATCH = lazy(r"(?:__pycache__|\.\w+_cache|\.pyc)$|^[/\\]tmp[/\\][^/\\]+\.(?:txt|md|log|out|diff|patch)$")


class Check(NamedTuple):
    command: str
    status: Status
    detail: str
    at: float
    is_test: bool
    step: int


Run = tuple[Command, int, Check]  # with the command's place in its command line


def runs(steps: Sequence[Step]) -> Iterator[Run]:
    for number, step in enumerate(steps):
        commands = [command for command, _ in step.commands]
        kinds = [kind_of(command) for command in commands]
        evidence = step.result.get("verification_evidence")
        if (
            isinstance(evidence, dict) and commands and not any(kinds)
        ):  # Hermes knows the project's own checks
            first = next((i for i, c in enumerate(commands) if c.program not in SETUP), 0)
            kinds[first] = "test" if evidence.get("kind") == "test" else "other"
        for place, (command, kind) in enumerate(zip(commands, kinds, strict=True)):
            if kind:
                status, detail = outcome(step, commands, kinds, place)
                yield command, place, Check(command.typed, status, detail, step.at, kind == "test", number)


def latest_checks(
    ran: Iterable[Run], steps: Sequence[Step], uses: Sequence[Sequence[FileUse]]
) -> list[Check]:
    """The last run of each check. A pass counts only if nothing was edited after it."""
    edit, edited = _last_edit(steps, uses)
    latest: dict[tuple[str, ...], Check] = {}
    for command, place, check in ran:
        variables = re.match(r"(?:\w+=\S* )*", command.typed)
        runner = f"{steps[check.step].commands[place][1]} {variables and variables[0]} {command.program}"
        key = (runner, *(word.rstrip("/") for word in command.words[1:] if not _COSMETIC.match(word)))
        if check.status == "passed" and len(key) == 1 and command.program not in ("nox", "tox", "make"):
            # The whole suite covers a run of some of its files, though not a run with other options.
            parts = [other for other in latest if other[0] == runner and "".join(other[1:2])[:1] != "-"]
            latest = {other: kept for other, kept in latest.items() if other not in parts}
        if (check.step, place) < edit and check.status == "passed":
            check = check._replace(
                status="stale", detail=f"passed ({check.detail}), but not run since {edited}"
            )
        elif (check.step, place) < edit and check.status == "failing":
            check = check._replace(detail=f"{check.detail}; not run since {edited}")
        latest.pop(key, None)
        latest[key] = check
    return list(latest.values())


def _last_edit(steps: Sequence[Step], uses: Sequence[Sequence[FileUse]]) -> tuple[tuple[int, int], str]:
    """Its step and place in the command line, and a name for it."""
    for number in reversed(range(len(steps))):
        step, written = steps[number], [use.path for use in uses[number] if use.action != "read"]
        changed = [path for path in written if not _SCRATCH.search(path)]
        name = "the edit of " + re.split(r"[/\\]", changed[-1])[-1] if changed else ""
        commands = [command for command, _ in step.commands if not step.result.get("error")]
        has_check = any(map(kind_of, commands))
        for place, command in reversed(list(enumerate(commands))):
            is_log = has_check and (kind_of(command) or command.program == "tee")
            edits = edits_in_place(command) and (changed or not written)  # its files may be beyond naming
            if _moves_tree(command):
                return (number, place), f"`{' '.join(command.words[:3])}`"
            if not is_log and (edits or (changed and command.writes)):
                return (number, place), name or f"`{command.program}`"
        if not has_check and (changed or (not written and writes_by_script(step))):
            return (number, 0), name or "a script that writes files"
    return (-1, 0), ""


def _moves_tree(command: Command) -> bool:
    verb, words = command.git_verb, set(command.words)
    if verb in ("checkout", "switch"):
        return not words & {"-b", "-B", "-c"}
    if verb == "stash":
        return not words & {"list", "show", "drop"}
    if verb:
        return (verb in _MOVES_TREE and "--staged" not in words) or (verb == "reset" and "--hard" in words)
    target = [word for word in command.operands if word != "run"][:1]
    formats = command.program in ("black", "isort", "rustfmt", "patch") or target in (["format"], ["fmt"])
    return (formats and not words & {"--check", "--diff"}) or bool(words & {"--fix", "--write"})
