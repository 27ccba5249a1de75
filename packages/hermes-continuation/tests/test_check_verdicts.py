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
        "npm install lodash",
        "rsync -a ../new/ src/",
        "tar xf src.tgz",
        "unzip -o src.zip",
        "truncate -s0 a.py",
        "find . -name '*.py' -delete",
        "git ls-files | xargs rm",
        "rubocop -a",
    ],
)
def test_what_makes_a_pass_stale(verdicts, command):
    assert verdicts(PASS, shell(command))["pytest"] == "not_run"


@pytest.mark.parametrize(
    "command",
    [
        "git checkout -b side",
        "git stash list",
        "tar czf /tmp/src.tgz src",
        "rsync -a src/ box:src/",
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


@pytest.mark.parametrize(
    ("command", "output", "code", "expected"),
    [
        ("test -f done || (cd web && pytest)", "", 0, "not_run"),
        ("set +o pipefail; pytest | tail -1", "", 0, "not_run"),
        ("npm test --if-present", "", 0, "not_run"),
        ("pytest | tail -2", "!!! KeyboardInterrupt !!!\n3 passed in 1s", 0, "not_run"),
        ("pytest >/dev/null; cat old.log", "3 passed in 1s", 0, "not_run"),
        ("pytest >new.log; cat new.log", "3 passed in 1s", 0, "verified"),
        ("go test ./... | grep ^ok", "ok  \tshop\t1s", 0, "not_run"),
        ("go test ./... | grep -E 'ok|FAIL'", "ok  \tshop\t1s", 0, "verified"),
        ("ruff check --exit-zero", "Found 3 errors.", 0, "failing"),
        ("npm test", "Tests: 1 failed, 2 passed, 3 total", 0, "failing"),
        ("./run_tests.sh", "Ran 3 tests in 0.1s\n\nFAILED (failures=1)", 0, "failing"),
        ("cargo test | cat", "test result: FAILED.\n" + "test result: ok. 2 passed\n" * 7, 0, "failing"),
        ("pytest | tail -1", "3 passed, 2 errors, 1 warning in 1.0s", 0, "failing"),
        ("bun test | tail", " 4 pass\n 1 fail", 0, "failing"),
        ("python -m unittest | tail", "ERROR:root:boom\nRan 2 tests in 0.1s\n\nOK", 0, "verified"),
        ("ruff check --fix | tail", "Found 2 errors (2 fixed, 0 remaining).", 0, "verified"),
        ("make test", "make: *** No rule to make target 'test'.  Stop.", 2, "not_run"),
        ("make test", "make: *** No rule to make target 'a.o', needed by 'test'.  Stop.", 2, "failing"),
        ("npm test", 'npm error Missing script: "test"', 1, "not_run"),
        ("python -m pytest", "/usr/bin/python: No module named pytest", 1, "not_run"),
        ("cd web && pytest", "bash: cd: web: No such file or directory", 1, "not_run"),
        ("pytest a.py", "ERROR: file or directory not found: a.py", 4, "not_run"),
    ],
)
def test_a_verdict_is_about_the_code_and_not_the_command_line(verdicts, command, output, code, expected):
    assert list(verdicts(shell(command, output, code)).values()) == [expected]
