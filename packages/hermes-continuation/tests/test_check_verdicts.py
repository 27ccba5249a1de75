"""A check is verified only if it ran, passed, and nothing has changed since."""

import pytest

from tests.support.history import agent, edit, shell, tool, user

TASK = user("Fix the importer")
PASS = shell("pytest", "2 passed")


@pytest.fixture
def verdicts(packet_of):
    """Each check's command, with the list of the packet that it is in."""

    def run(*rows):
        found = {}
        for name, gates in packet_of(TASK, *rows)["verification"].items():
            for gate in gates:
                found[gate.split(": ")[0]] = name.removesuffix("_gates")
        return found

    return run


def hermes_check(command, kind):
    """A command that Hermes knows as one of the project's own checks."""
    result = {"output": "", "exit_code": 0, "verification_evidence": {"kind": kind}}
    return tool("terminal", {"command": command}, result)


@pytest.mark.parametrize(
    ("command", "output", "code", "expected"),
    [
        ("test -f done || pytest", "", 0, "not_run"),
        ("test -f done || pytest", "2 passed", 0, "verified"),
        ("test -f done || pytest", "1 failed", 1, "failing"),
        ("pytest || true", "", 0, "not_run"),
        ("pytest && echo ok || echo bad", "", 0, "not_run"),
        ("set -o pipefail; pytest || true", "", 0, "not_run"),
        ("test -f done && pytest", "", 0, "verified"),
    ],
)
def test_beside_an_or_the_exit_code_is_not_the_checks_own(verdicts, command, output, code, expected):
    assert verdicts(shell(command, output, code)) == {"pytest": expected}


@pytest.mark.parametrize(
    "command",
    [
        "git checkout main",
        "git switch main",
        "git stash",
        "git stash pop",
        "git reset --hard",
        "git restore a.py",
        "black .",
        "cargo fmt",
        "prettier --write .",
        "echo x | tee a.py",
        "echo x > a.py",
        "echo x | tee a.py && ruff check .",
        "ruff check . && echo x | tee a.py",
        "python -c \"open('a.py', 'w')\" && ruff check .",
        "git checkout -b x origin/other",
        "git clean -fd",
        "git stash push -m list",
        "git -C . pull",
        "gofmt -w .",
        "go mod tidy",
        "rm ../lib/a.py",
    ],
)
def test_what_makes_a_pass_stale(verdicts, command):
    assert verdicts(PASS, shell(command))["pytest"] == "not_run"


@pytest.mark.parametrize(
    "command",
    [
        "git checkout -b side",
        "git stash list",
        "git clean -nd",
        "git -C /elsewhere pull",
        "echo x > /home/someone/.claude/plans/plan.md",
        "echo x > /elsewhere/notes.py",
        "grep -r -- --fix .",
        "git reset a.py",
        "git restore --staged a.py",
        "git log --grep x -- --hard",
        "black --check .",
        "black --diff .",
        "mypy . > types.log",
        "mypy . | tee types.log",
        "sed -i s/a/b/ /tmp/notes.txt",
    ],
)
def test_what_leaves_a_pass_standing(verdicts, command):
    assert verdicts(PASS, shell(command))["pytest"] == "verified"


def test_a_command_that_was_refused_leaves_a_pass_standing(verdicts):
    refused = tool("terminal", {"command": "git pull"}, {"output": "", "error": "Denied by the user"})
    assert verdicts(PASS, refused) == {"pytest": "verified"}


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("echo x > a.py && pytest", "verified"),
        ("echo x > a.py && pytest && ls", "verified"),
        ("pytest && echo x > a.py", "not_run"),
    ],
)
def test_within_a_command_line_the_order_counts(verdicts, command, expected):
    assert verdicts(shell(command, "2 passed")) == {"pytest": expected}


def test_a_failure_outlasts_an_edit_and_says_so(packet_of):
    packet = packet_of(TASK, shell("pytest", "1 failed", 1), edit("a.py"))
    assert packet["verification"]["failing_gates"] == ["pytest: 1 failed; not run since the edit of a.py"]


def test_a_failure_after_the_last_edit_is_plain(packet_of):
    packet = packet_of(TASK, edit("a.py"), shell("pytest", "1 failed", 1))
    assert packet["verification"]["failing_gates"] == ["pytest: 1 failed"]


def test_an_edit_does_not_turn_an_unknown_result_into_an_old_pass(packet_of):
    packet = packet_of(TASK, shell("pytest", "", 127), edit("a.py"))
    assert packet["verification"]["not_run_gates"] == ["pytest: it did not finish, or could not start"]


@pytest.mark.parametrize(
    ("failed", "later"),
    [
        ("pytest a.py", shell("pytest b.py", "1 passed")),
        ("pytest a.py", shell("pytest", "", 127)),
        ("pytest a.py", shell("mypy")),
        ("pytest", shell("cd web && pytest", "1 passed")),
        ("make test", shell("make")),
    ],
    ids=["other file", "suite did not run", "other program", "other folder", "default target"],
)
def test_a_run_that_does_not_cover_a_failure_leaves_it(packet_of, failed, later):
    packet = packet_of(TASK, shell(failed, "1 failed", 1), later)
    assert packet["verification"]["failing_gates"] == [f"{failed}: 1 failed"]


def test_a_check_that_hermes_knows_counts(verdicts):
    assert verdicts(hermes_check("cd app && ./gate", "lint")) == {"./gate": "verified"}


def test_hermes_word_adds_no_check_beside_one_that_we_know(verdicts):
    assert verdicts(hermes_check("ls && pytest", "test")) == {"pytest": "verified"}


def test_hermes_word_on_an_empty_command_is_no_check(verdicts):
    assert verdicts(hermes_check("", "test")) == {}


@pytest.mark.parametrize(("kind", "unsupported"), [("test", []), ("lint", ["All tests pass."])])
def test_only_a_test_bears_out_that_tests_pass(packet_of, kind, unsupported):
    packet = packet_of(TASK, hermes_check("./gate", kind), agent("All tests pass."))
    assert [claim["claim"] for claim in packet["unsupported_claims"]] == unsupported
