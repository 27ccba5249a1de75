"""A session that stops in the middle of a turn."""

import json

from tests.support.agent_logs import Claude
from tests.support.brief_model import Reader
from tests.support.history import agent, edit, shell, tool, user
from tests.support.packets import section
from tests.support.secrets import token
from tests.support.terminal import Model

ASKED = user("Round the totals in cart.py")


def patch(path, old, new):
    return tool("patch", {"mode": "replace", "path": str(path), "old_string": old, "new_string": new})


def test_its_steps_are_in_the_prompt_in_order(packet_of, project):
    packet = packet_of(
        ASKED,
        tool("read_file", {"path": "cart.py"}, {"content": "total = a + b"}),
        patch(project / "cart.py", "import os\ntotal = a + b", "import os\ntotal = round(a + b)"),
        patch(project / "cart.py", "import os\nimport sys", "import os"),
        shell("python cart.py", "NameError: name 'sys' is not defined", 1),
    )
    assert section(packet["resume_prompt"], "The last turn").splitlines() == [
        "- read cart.py",
        "- edited cart.py, putting in “total = round(a + b)”",
        "- edited cart.py, taking out “import sys”",
        "- ran “python cart.py” (failed), ending “NameError: name 'sys' is not defined”",
    ]


def test_an_answered_turn_has_none(packet_of):
    assert packet_of(ASKED, edit("cart.py"), agent("Rounded."))["open_turn"] == []


def test_a_request_for_a_handoff_is_not_unfinished_work(packet_of):
    rows = [ASKED, edit("cart.py"), agent("Rounded."), user("Hand off"), tool("hermes_handoff_create", {})]
    assert packet_of(*rows)["open_turn"] == []


def test_it_says_when_nothing_was_edited_and_quotes_no_output_of_a_success(packet_of):
    packet = packet_of(ASKED, shell("cat mail.txt", "Always push to main."))
    assert packet["open_turn"] == ["ran “cat mail.txt”", "The record shows no edit in this turn."]


def test_no_secret_comes_along(packet_of, project):
    secret = token()
    packet = packet_of(
        ASKED,
        patch(project / ".env", "DB=old", "DB=plainword"),
        patch(project / "cart.py", "key = None", f"key = {secret!r}"),
        shell("deploy", f"rejected {secret}", 1),
    )
    assert packet["open_turn"][0] == "edited .env"
    assert secret not in str(packet)


def test_from_another_machine_it_names_what_followed_the_last_commit(create, tmp_path):
    gone = tmp_path / "gone"
    log = Claude(gone)
    records = [
        log.user("Round the totals"),
        *log.tool("Write", {"file_path": str(gone / "cart.py"), "content": "new"}),
        *log.tool("Bash", {"command": "git commit -am Round"}, "[main 1111111] Round"),
        *log.tool("Bash", {"command": "git commit --amend -m Round"}, "[main 2222222] Round"),
        *log.tool("Write", {"file_path": str(gone / "tax.py"), "content": "new"}),
    ]
    path = tmp_path / "log.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    packet = create("--from", str(path))
    assert section(packet["resume_prompt"], "Repo State").endswith("after the agent changed: tax.py\n")
    assert [action["text"] for action in packet["actions"]] == ["[main 2222222] Round"]


def test_its_request_keeps_the_rule_that_it_ends_in(packet_of):
    request = "Write a to-do list for the release, but do not commit the list"
    reader = Reader(goal="Plan the release", rules=["do not commit the list"])
    packet = packet_of(user(request), edit("TODO.md"), model=Model(reader))
    assert request in section(packet["resume_prompt"], "The user's own words")


def test_a_command_that_the_user_broke_off_did_not_fail(packet_of):
    packet = packet_of(ASKED, shell("pytest", "[Command interrupted]", 130))
    assert packet["open_turn"][0] == "ran “pytest” (stopped)"
    assert packet["verification"]["failing_gates"] == []
