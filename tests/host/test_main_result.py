"""The three plugins doing their main job, on a session that is older than they are."""

import json
from pathlib import Path

from tests.support.packets import in_force
from tests.support.plugins import PLUGINS
from tests.support.projects import GOAL, RULE, TITLE, git, session_from_eight_hours_ago


def test_resuming_after_eight_hours(hermes):
    session = session_from_eight_hours_ago(hermes)
    for plugin in PLUGINS:
        hermes.cli(plugin.info.cli, "install")

    hermes.chat("Where were we?", resume=session)

    sent = hermes.model.sent_with("Where were we?")
    assert "[SESSION CONTINUITY: BROKEN]" in sent and "8 h earlier" in sent
    assert "Changed since" not in sent
    assert hermes.last_output.strip() == "The discount is fixed, but not committed."

    assert hermes.title(session) == TITLE
    assert [call["model"] for call in hermes.model.side_calls("<conversation>")] == ["scripted"]

    page, path = (
        Path(line.split(": ")[1]) for line in hermes.cli("hermes-handoff", "create").stdout.splitlines()
    )
    packet = json.loads(path.read_text())
    assert packet["current_goal"] == GOAL
    assert in_force(packet) == [RULE]
    assert packet["repo"]["changed_files"] == [{"path": "invoice.py", "status": "M"}]
    assert packet["verification"]["verified_gates"] == ["python3 -m unittest: OK"]
    assert "python3 -m unittest" in page.read_text()
    assert hermes.cli("hermes-handoff", "resume").stdout == packet["resume_prompt"]
    assert git(hermes.project, "status", "--short") == "M invoice.py"

    hermes.chat("Carry on")
    assert packet["resume_prompt"] in hermes.model.sent_with("Carry on")
    for plugin in PLUGINS:
        status = json.loads(hermes.run(plugin.info.subcommand, "status", "--json").stdout)
        assert status["enabled"] and status["last_hook_at"]
        assert (status["last_error"], status["problems"]) == (None, [])
