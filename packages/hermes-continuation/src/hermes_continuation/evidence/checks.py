"""Tests, linters and builds, as the tool record shows them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from hermes_common.patterns import lazy
from hermes_common.toollog.files import FileUse, edits_in_place
from hermes_common.toollog.shell import Command
from hermes_common.toollog.steps import Step

Status = Literal["passed", "failing", "stale", "unknown"]

_TESTERS = r"pytest|py\.test|unittest|nose2|tox|nox|jest|vitest|mocha|rspec|phpunit|ctest|bats|prove|pest"
_CHECKERS = (
    r"mypy|pyright|flake8|pylint|eslint|tsc|shellcheck|golangci-lint|rubocop|actionlint|pre-commit|stylelint"
    r"|hadolint|yamllint|compileall|py_compile"
)
_DRIVERS = (
    r"npm|pnpm|yarn|bun|deno|go|cargo|make|just|task|mvnw?|gradlew?|dotnet|swift|mix|rake|rails|sbt|flutter|dart"
    r"|zig|bazel|composer|hatch|playwright|cypress|terraform|ruff|biome"
)
_TARGET = (
    r"(tests?|spec|nextest|e2e)\b|(?:check|lint|build|vet|clippy|verify|type-?check|validate|compile"
    r"|analyze)\b"
)
_SCRIPT = (
    r"(?:^|[/\\_.-])(?:run_?)?(?:tests?|checks?)(?:[_.-][\w.-]*)?\.(?:py|sh|js|mjs|ts|rb)$"
    r"|^\./(?:run[_-])?tests?$"
)
_COSMETIC = lazy(r"-[qvxs]+$|--(?:quiet|verbose|tb|color|no-header|silent|no-color)\b|-r[a-zA-Z]$")
_TESTS_FAIL = lazy(
    r"\b[1-9]\d* (?:failed|failing|failures?|errors? in)\b|^(?:FAILED|FAIL|--- FAIL|not ok|ERROR )"
    r"|test result: FAILED"
    r"|(?:Failures|Errors|Failed): +[1-9]|^[#ℹ] fail [1-9]|No module named|^\w*Error: ",
    re.MULTILINE,
)
_TESTS_PASS = lazy(
    r"\b[1-9]\d* (?:passed|passing)\b|^OK\b|^ok\s|^PASS\b|test result: ok|\b0 failures|^[#ℹ] fail 0"
    r"|(?i:all tests passed)",
    re.MULTILINE,
)
_OTHER_FAIL = lazy(
    r"Found [1-9]\d* errors?|\berror(?:\[\w+\]| TS\d+)?:|BUILD FAIL|npm ERR!|npm error|\*\*\* .*Error \d"
    r"|[1-9]\d* problems?"
    r"|[Ww]ould reformat|^Traceback ",
    re.MULTILINE,
)
_OTHER_PASS = lazy(
    r"All checks passed|Success: no issues|BUILD SUCCESS|^\s*Finished |\b0 errors", re.MULTILINE
)
_SETUP = frozenset(("cd", "source", ".", "export", "set", "echo", "pushd", ""))
_MOVES_TREE = frozenset(("pull", "merge", "rebase", "apply", "am", "revert", "cherry-pick", "restore"))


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
        kinds = [_kind(command) for command in commands]
        evidence = step.result.get("verification_evidence")
        if (
            isinstance(evidence, dict) and commands and not any(kinds)
        ):  # Hermes knows the project's own checks
            first = next((i for i, c in enumerate(commands) if c.program not in _SETUP), 0)
            kinds[first] = "test" if evidence.get("kind") == "test" else "other"
        for place, kind in enumerate(kinds):
            if kind:
                status, detail = _outcome(step, commands, place, kinds)
                yield (
                    commands[place],
                    place,
                    Check(commands[place].typed, status, detail, step.at, kind == "test", number),
                )


def latest_checks(
    ran: Iterable[Run], steps: Sequence[Step], uses: Sequence[Sequence[FileUse]]
) -> list[Check]:
    """The last run of each check. A pass counts only if nothing was edited after it."""
    edit, edited = _last_edit(steps, uses)
    latest: dict[tuple[str, ...], Check] = {}
    for command, place, check in ran:
        key = (steps[check.step].commands[place][1], command.program, *_arguments(command))
        if check.status == "passed" and len(key) == 2:  # the whole suite covers any part of it
            latest = {other: kept for other, kept in latest.items() if other[:2] != key}
        if (check.step, place) < edit and check.status in ("passed", "failing"):
            status: Status = "stale" if check.status == "passed" else "failing"
            passed = f"passed ({check.detail})" if status == "stale" else check.detail
            check = check._replace(status=status, detail=f"{passed}, but not run since {edited}")
        latest.pop(key, None)
        latest[key] = check
    return list(latest.values())


def _arguments(command: Command) -> list[str]:
    return [word.rstrip("/") for word in command.words[1:] if not _COSMETIC.match(word)]


@lru_cache(maxsize=256)
def _kind(command: Command) -> str:
    program, operands = command.program, [word for word in command.operands if word != "run"]
    if {"--version", "--help", "--collect-only", "--co", "--list"} & set(command.words):
        return ""
    if re.fullmatch(_TESTERS, program) or (program == "node" and "--test" in command.words):
        return "test"
    if re.fullmatch(_CHECKERS, program) or (
        program in ("black", "prettier", "ruff") and "--check" in command.words
    ):
        return "other"
    if re.fullmatch(_DRIVERS, program) and not {"install", "add", "new", "get"} & set(operands[:1]):
        targets = [match for word in operands[:2] if (match := re.match(_TARGET, word))]
        return "test" if any(match[1] for match in targets) else "other" if targets else ""
    interpreted = re.fullmatch(r"python[\d.]*|bash|sh|node|ruby", program) and "-c" not in command.words
    script = "".join(operands[:1] if interpreted else command.words[:1])
    return (
        "test"
        if re.search(_SCRIPT, script) or (interpreted and operands[:2] == ["manage.py", "test"])
        else ""
    )


def _outcome(step: Step, commands: Sequence[Command], place: int, kinds: Sequence[str]) -> tuple[Status, str]:
    code, output = step.exit_code, step.output
    if not step.result:
        return "unknown", "it never returned"
    if step.arguments.get("background") or commands[place].joint == "&":
        return "unknown", "it ran in the background"
    if code in (124, 126, 127, 130, -1) or (step.result.get("error") and not output):
        return "unknown", "it did not finish, or could not start"
    is_test = kinds[place] == "test"
    shares_output = "test" in kinds and not is_test
    ending = _last_lines(output)
    # A runner that counts its results has said it all in its last lines.
    output = ending if is_test and re.search(r"\b\d+ (?:passed|failed)\b.* in [\d.]+s", ending) else output
    failed = _TESTS_FAIL.search(output) if is_test else None
    if not failed and (not is_test or not _TESTS_PASS.search(output)):
        failed = None if shares_output and _TESTS_FAIL.search(output) else _OTHER_FAIL.search(output)
    passed = (_TESTS_PASS if is_test else _OTHER_PASS).search(output)
    pipefail = any("pipefail" in command.words for command in commands[:place])
    decisive = ("&&", "", "|") if pipefail else ("&&", "")
    speaks = all(c.joint in decisive for c in commands[place:]) and not (
        place and commands[place - 1].joint == "||"
    )
    echoed = re.search(r"(?i)(?:exit(?: code)?|rc|status)\W{1,3}(\d+)\s*$", output[-40:])
    if commands[place].joint == ";" and place == len(commands) - 2 and "$?" in commands[-1].typed and echoed:
        speaks, code = True, int(echoed[1])
    counted = re.search(r"\b[1-9]\d* failed\b", ending) if is_test else None
    if speaks and code == 0 and not counted:
        return "passed", _line(output, _TESTS_PASS if is_test else _OTHER_PASS) or "exit 0"
    if failed:
        hidden = "; the exit code hid this" if code == 0 else ""
        return "failing", _line(output, failed.re) + hidden
    if passed and not (speaks and code and place == len(commands) - 1):
        return "passed", _line(output, passed.re)
    if speaks and code and all(c.program in _SETUP for i, c in enumerate(commands) if i != place):
        return "failing", f"exit {code}"
    if speaks and shares_output and "test" in kinds[place:] and _TESTS_FAIL.search(output):
        return "passed", "the command after it ran"
    if code is None:
        return "unknown", "its result was cut off, or has no exit code"
    return "unknown", "the exit code isn't its own, and its output doesn't say"


def _last_lines(output: str) -> str:
    return "\n".join(output.strip().rsplit("\n", 3)[-3:])


def _line(output: str, pattern: re.Pattern[str]) -> str:
    """Runners sum up last."""
    return next((line.strip("= \t") for line in reversed(output.split("\n")) if pattern.search(line)), "")


def _last_edit(steps: Sequence[Step], uses: Sequence[Sequence[FileUse]]) -> tuple[tuple[int, int], str]:
    for number in reversed(range(len(steps))):
        step, changed = steps[number], [use.path for use in uses[number] if use.action != "read"]
        commands = [command for command, _ in step.commands]
        logs_a_check = any(map(_kind, commands))
        for place in reversed(range(len(commands))):
            command = commands[place]
            if _moves_tree(command) and not step.result.get("error"):
                return (number, place), f"`{' '.join(command.words[:3])}`"
            is_log = logs_a_check and (_kind(command) or command.program == "tee")
            if changed and not is_log and (command.writes or edits_in_place(command)):
                return (number, place), f"the edit of {_name(changed[-1])}"
        if changed and not logs_a_check:
            return (number, 0), f"the edit of {_name(changed[-1])}"
    return (-1, 0), ""


def _moves_tree(command: Command) -> bool:
    verb, words = command.git_verb, set(command.words)
    if verb in ("checkout", "switch"):
        return not words & {"-b", "-B", "-c"}
    if verb == "stash":
        return not words & {"list", "show", "drop"}
    formats = command.program in ("black", "isort", "rustfmt", "patch") or bool(
        {"format", "fmt"} & set(command.words[1:2])
    )
    rewrites = (formats and not words & {"--check", "--diff"}) or bool(words & {"--fix", "--write"})
    return (
        (verb in _MOVES_TREE and "--staged" not in words)
        or (verb == "reset" and "--hard" in words)
        or rewrites
    )


def _name(path: str) -> str:
    return re.split(r"[/\\]", path)[-1]
