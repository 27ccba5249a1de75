"""Which commands are checks, and how to read what they print."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from hermes_common.patterns import lazy
from hermes_common.toollog.shell import Command
from hermes_common.toollog.steps import Step

Kind = Literal["test", "other", ""]
Verdict = tuple[Literal["passed", "failing", "unknown"], str]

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
_TARGET = lazy(
    r"(?:.*:)?(?:(t$|tests?|spec|nextest|e2e)|check|lint|build|vet|clippy|verify|package|type-?check|validate"
    r"|compile|analyze)\b"
)
_SCRIPT = lazy(
    r"(?:^|[/\\_.-])(?:(?:run_?)?tests?(?:[_.-][\w.-]{0,80})?|check)\.(?:py|sh|js|mjs|ts|rb)$"
    r"|^\./(?:run[_-])?tests?$"
)

# What each kind of check prints when it fails and when it passes.
_TEST_SIGNS = (
    lazy(
        r"(?m)\b[1-9]\d{0,8} (?:failed|failing|failures?|errors? (?:in [\d.]+s|occurred))"
        r"|^(?:FAIL|--- FAIL|not ok|ERROR[ :]|error: test failed)|test result: FAILED"
        r"|(?:Failures|Errors|Failed):? +[1-9]|^[#ℹ] fail [1-9]"
    ),
    lazy(
        r"(?m)\b[1-9]\d{0,8} (?:passed|passing)\b|^OK\b|^ok\s|^PASS\b|test result: ok|\b0 failures"
        r"|^[#ℹ] fail 0|[Aa]ll tests passed"
    ),
)
_OWN_SIGNS = {
    "mypy": (lazy(r"Found \d+ errors? in|:\d{1,7}: error:"), lazy("Success: no issues")),
    "ruff": (
        lazy(r"Found \d+ errors?(?:\.| \()|[Ww]ould reformat"),
        lazy("All checks passed|already formatted"),
    ),
    "flake8": (lazy(r":\d{1,7}:\d{1,5}: [A-Z]\d{3}"), lazy("(?!)")),
    "tsc": (lazy(r"error TS\d"), lazy("Found 0 errors")),
}
_ANY_SIGNS = (
    lazy(
        r"(?m)Found [1-9]|\berror(?:\[\w+\]| TS\d+)?:|BUILD FAIL|npm (?:ERR!|error)|\] Error \d"
        r"|\([1-9]\d* errors?|^Traceback |No module named|^\w{0,40}Error: "
    ),
    lazy(r"(?m)All checks passed|Success: no issues|BUILD SUCCESS|^ {0,8}Finished |\b0 errors"),
)
_NOTHING_RAN = lazy(r"Ran 0 tests|no tests ran|No tests found")
_ECHOED_CODE = lazy(r"(?i)(?:exit(?: code)?|rc|status)\W{1,3}(\d+)$")
_SUMMARY_LINES = 6


@lru_cache(maxsize=256)
def kind_of(command: Command) -> Kind:
    program, words = command.program, set(command.words)
    operands = [word for word in command.operands if word != "run"]
    lists = program in ("tox", "nox") and "-l" in words
    if lists or words & _ONLY_LOOKS or _NOT_RUNS.intersection(operands[:1]):
        return ""
    if program in _TESTERS or (program == "node" and "--test" in words):
        return "test"
    if program in _CHECKERS or (program in ("black", "prettier", "ruff") and "--check" in words):
        return "other"
    if program in _DRIVERS:
        targets = [match for word in operands[:2] if (match := _TARGET.match(word))]
        builds = targets or (program == "make" and not operands)
        return "test" if any(match[1] for match in targets) else "other" if builds else ""
    interpreted = re.fullmatch(r"python[\d.]*|bash|sh|node|ruby", program) and "-c" not in words
    script = "".join(operands[:1] if interpreted else command.words[:1])
    return "test" if _SCRIPT.search(script) or (interpreted and operands[:2] == ["manage.py", "test"]) else ""


def outcome(step: Step, commands: Sequence[Command], kinds: Sequence[Kind], place: int) -> Verdict:
    """The exit code decides where it is the check's own. Otherwise only the check's own words do."""
    code, output, command = step.exit_code, step.output, commands[place]
    if not step.result:
        return "unknown", "it never returned"
    if step.arguments.get("background") or command.joint == "&":
        return "unknown", "it ran in the background"
    if code in (124, 126, 127, 130, -1) or (step.result.get("error") and not output):
        return "unknown", "it did not finish, or could not start"
    if kinds[place] == "test" and _NOTHING_RAN.search(output[-300:]):
        return "unknown", "it ran no test"
    decisive = ("&&", "", "|") if any("pipefail" in c.words for c in commands[:place]) else ("&&", "")
    own_code = all(c.joint in decisive for c in commands[place:])
    own_code = own_code and not (place and commands[place - 1].joint == "||")
    echoes = command.joint == ";" and place == len(commands) - 2 and "$?" in commands[-1].typed
    if echoes and (echoed := _ECHOED_CODE.search(output[-40:].rstrip())):
        own_code, code = True, int(echoed[1])
    said, line = _printed(output, commands, kinds, place)
    if own_code and code == 0 and not (said == "failing" and re.search(r"\b[1-9]\d* failed\b.* in ", line)):
        return "passed", line if said == "passed" else "exit 0"
    if said == "failing":
        return said, line + ("; the exit code hid this" if code == 0 else "")
    others = {i: _printed(output, commands, kinds, i)[0] for i, k in enumerate(kinds) if k and i != place}
    chained = all(c.joint == "&&" for c in commands[:-1])
    if chained and "failing" in (verdict for i, verdict in others.items() if i < place):
        return "unknown", "a check before it failed, so it did not run"
    if chained and any(verdict != "unknown" for i, verdict in others.items() if i > place):
        return "passed", line or "the check after it ran"
    cut_short = command.joint == "|" and commands[place + 1 :] and commands[place + 1].program == "head"
    if said == "passed" and not (own_code and code and place == len(commands) - 1):
        return ("unknown", "`head` cut its output") if cut_short and " passed" not in line else (said, line)
    rest = [c for i, c in enumerate(commands) if i != place and not (i < place and others.get(i) == "passed")]
    if own_code and code and all(c.program in SETUP for c in rest):
        return "failing", f"exit {code}"
    if code is None:
        return "unknown", "its result was cut off, or has no exit code"
    return "unknown", "the exit code isn't its own, and its output doesn't say"


def _printed(output: str, commands: Sequence[Command], kinds: Sequence[Kind], place: int) -> Verdict:
    """Where several checks share the output, words that any of them could have printed count for none."""
    alone = sum(map(bool, kinds)) == 1
    own = _TEST_SIGNS if kinds[place] == "test" else _OWN_SIGNS.get(commands[place].program)
    lines = output.strip().split("\n")
    for fails, passes in filter(None, (own, _ANY_SIGNS if alone else None)):
        # Runners sum up last. A count of passes there outranks whatever the tests themselves logged.
        for text in (lines[-_SUMMARY_LINES:], lines):
            if line := _last_with(fails, text):
                return "failing", line
            if (line := _last_with(passes, text)) and (text is lines or " passed" in line):
                return "passed", line
    return "unknown", ""


def _last_with(pattern: re.Pattern[str], lines: Sequence[str]) -> str:
    return next((line.strip("= \t") for line in reversed(lines) if pattern.search(line)), "")
