"""Which commands are checks."""

import re
from collections.abc import Sequence
from functools import lru_cache

from hermes_common.conversation import programs
from hermes_common.conversation.shell import ShellCommand
from hermes_common.conversation.steps import CheckKind, Shell

SETUP = frozenset(("cd", "source", ".", "export", "set", "echo", "pushd", ""))
LISTS_UNFORMATTED = ("gofmt", "gofumpt", "goimports")  # with `-l`, and they exit with 0 all the same
FOLDER_OPTIONS = ("-C", "--prefix", "--dir", "--cwd", "--directory")

_PLACE_OPTIONS = (*FOLDER_OPTIONS, "--filter", "-F", "--workspace", "-f", "-j")  # a value follows each
_ONLY_LOOKS = frozenset(
    """--version -version --help -h --collect-only --co --list -list --listTests --dry-run --init --fixtures
    --markers -showBuildSettings -showsdks -showdestinations""".split()
)
_NOT_RUNS = frozenset(
    "install uninstall add remove new get autoupdate init list ls help version use view info why".split()
)
_RUN_PROGRAMS = ("go", "cargo", "dotnet", "swift", "deno", "dart")  # their `run` starts the project itself
_TARGET = re.compile(
    r"(?:.*:)?(?:(?P<test>t$|tests?|spec|nextest|e2e)|check|lint|build|vet|clippy|verify|package|type-?check"
    r"|validate|compile|analyze|(?:fmt|format)[-_]check)(?![a-z])"
)
_SCRIPT = re.compile(
    r"(?:^|[/\\_.-])(?:(?P<test>(?:run_?)?tests?(?:[_.-][\w.-]{0,80})?|check)|lint|build)\.(?:py|sh|js|mjs|ts|rb)$"
    r"|^\./(?P<bare_test>(?:run[_-])?tests?)$"
)
_TASK_FILE = re.compile(r"(?:^|[/.-])(?:tasks|scripts?)/(?P<target>[\w/-]+)$")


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
    if only_looks(command):
        return None
    if task := task_file(command):
        return _kind_named(task.split("/"))
    if program in programs.TESTERS or (program == "node" and "--test" in command.words):
        return "test"
    if program in programs.CHECKERS or checks_format(command):
        return "other"
    if program in programs.TASK_RUNNERS or program in programs.TOOLCHAINS:
        return _kind_of_targets(command)
    if program == "plutil":
        return "other" if "-lint" in command.words else None
    return _kind_of_script(command)


def targets_of(command: ShellCommand) -> list[str]:
    """`npm run lint` and `npm --prefix web lint` have the same."""
    pairs = zip(command.words, command.words[1:], strict=False)
    operands = [word for before, word in pairs if not (word.startswith("-") or before in _PLACE_OPTIONS)]
    return [word for word in operands if word not in ("run", "run-script")]


def task_file(command: ShellCommand) -> str:
    """The task that a file such as `mise-tasks/lint/go` holds, if that is what it runs."""
    task = _TASK_FILE.search(command.words[0]) if command.words else None
    return task["target"] if task else ""


def is_check_target(word: str) -> bool:
    return bool(_TARGET.match(word))


def is_formatter(command: ShellCommand) -> bool:
    if command.program in programs.FORMATTERS:
        return True
    has_targets = command.program in programs.RUNNERS
    return has_targets and next(iter(targets_of(command)), "") in ("format", "fmt")


def checks_format(command: ShellCommand) -> bool:
    words = set(command.words)
    if command.program in LISTS_UNFORMATTED:
        return "-w" not in words and not words.isdisjoint({"-l", "-d"})
    return is_formatter(command) and not words.isdisjoint({"--check", "--check-only", "-check"})


def only_looks(command: ShellCommand) -> bool:
    if command.program in ("tox", "nox") and "-l" in command.words:
        return True
    if command.program == "make" and "-n" in command.words:
        return True
    targets = targets_of(command)
    if targets and targets[0] in _NOT_RUNS:
        return True
    return not _ONLY_LOOKS.isdisjoint(command.words)


def _kind_of_targets(command: ShellCommand) -> CheckKind | None:
    program = command.program
    targets = targets_of(command)
    if program in _RUN_PROGRAMS and command.operands[:1] == ["run"]:
        return None
    if program == "xcodebuild":
        return "test" if {"test", "test-without-building"}.intersection(targets) else "other"
    if program == "hugo":
        return None if {"server", "serve", "mod", "config", "env"}.intersection(targets) else "other"
    if program == "make" and not targets:
        return "other"
    if program in programs.TASK_RUNNERS and targets and targets[0] in programs.TESTERS:
        return "test"
    kind = _kind_named(targets if program == "make" else targets[:2])
    return "other" if kind and "--no-run" in command.words else kind


def _kind_named(targets: Sequence[str]) -> CheckKind | None:
    known = [match for word in targets if (match := _TARGET.match(word))]
    if any(match["test"] for match in known):
        return "test"
    return "other" if known else None


def _kind_of_script(command: ShellCommand) -> CheckKind | None:
    interpreted = programs.is_interpreter(command.program) and "-c" not in command.words
    words = targets_of(command) if interpreted else list(command.words)
    if not words:
        return None
    if words[0].endswith("manage.py") and words[1:2] == ["test"]:
        return "test"
    if script := _SCRIPT.search(words[0]):
        return "test" if script["test"] or script["bare_test"] else "other"
    return None
