"""Which commands are checks."""

import re
from collections.abc import Sequence
from functools import lru_cache

from hermes_common.conversation.shell import ShellCommand
from hermes_common.conversation.steps import CheckKind, Shell

SETUP = frozenset(("cd", "source", ".", "export", "set", "echo", "pushd", ""))

_TESTERS = frozenset(
    "pytest py.test unittest nose2 tox nox jest vitest mocha rspec phpunit ctest bats prove pest".split()
)
_CHECKERS = frozenset(
    """mypy pyright flake8 pylint eslint tsc shellcheck golangci-lint rubocop actionlint pre-commit stylelint
    hadolint yamllint compileall py_compile""".split()
)
_DRIVERS = frozenset(
    """npm pnpm yarn bun deno go cargo make just task mvn mvnw gradle gradlew dotnet swift mix rake rails sbt
    flutter dart zig bazel composer hatch playwright cypress terraform ruff biome php""".split()
)
_ONLY_LOOKS = frozenset(("--version", "--help", "--collect-only", "--co", "--list", "--dry-run", "--init"))
_NOT_RUNS = frozenset(("install", "add", "new", "get", "autoupdate", "init", "list"))
_TARGET = re.compile(
    r"(?:.*:)?(?:(?P<test>t$|tests?|spec|nextest|e2e)|check|lint|build|vet|clippy|verify|package|type-?check|validate"
    r"|compile|analyze)\b"
)
_SCRIPT = re.compile(
    r"(?:^|[/\\_.-])(?:(?:run_?)?tests?(?:[_.-][\w.-]{0,80})?|check)\.(?:py|sh|js|mjs|ts|rb)$"
    r"|^\./(?:run[_-])?tests?$"
)


def kinds_in(shell: Shell) -> list[CheckKind | None]:
    """For each command of the line. Where we see no check, the host may know one of the project's own."""
    kinds = [kind_of(command) for command in shell.commands]
    if shell.known_check and kinds and not any(kinds):
        past_setup = (place for place, command in enumerate(shell.commands) if command.program not in SETUP)
        kinds[next(past_setup, 0)] = shell.known_check
    return kinds


@lru_cache(maxsize=256)
def kind_of(command: ShellCommand) -> CheckKind | None:
    program = command.program
    if _only_looks(command):
        return None
    if program in _TESTERS or (program == "node" and "--test" in command.words):
        return "test"
    if program in _CHECKERS or (program in ("black", "prettier", "ruff") and "--check" in command.words):
        return "other"
    if program in _DRIVERS:
        return _kind_of_targets(program, targets_of(command))
    return "test" if _is_test_script(command) else None


def targets_of(command: ShellCommand) -> list[str]:
    """`npm run lint` and `npm lint` have the same."""
    return [word for word in command.operands if word != "run"]


def _only_looks(command: ShellCommand) -> bool:
    if command.program in ("tox", "nox") and "-l" in command.words:
        return True
    targets = targets_of(command)
    if targets and targets[0] in _NOT_RUNS:
        return True
    return not _ONLY_LOOKS.isdisjoint(command.words)


def _kind_of_targets(program: str, targets: Sequence[str]) -> CheckKind | None:
    known = [match for word in targets[:2] if (match := _TARGET.match(word))]
    if any(match["test"] for match in known):
        return "test"
    if known or (program == "make" and not targets):
        return "other"
    return None


def _is_test_script(command: ShellCommand) -> bool:
    interpreted = (
        re.fullmatch(r"python[\d.]*|bash|sh|node|ruby", command.program) and "-c" not in command.words
    )
    words = targets_of(command) if interpreted else command.words
    if interpreted and words[:2] == ["manage.py", "test"]:
        return True
    return bool(words and _SCRIPT.search(words[0]))
