"""`plugins.isolation: host`. A Hermes without that setting must ignore it, and so must our hooks."""

import json
from pathlib import Path

from tests.support.gateway import Gateway
from tests.support.hermes import wait_for
from tests.support.plugins import PLUGINS
from tests.support.projects import repository


def test_hooks_tools_and_the_model_work_and_a_command_says_what_it_lacks(hermes):
    repository(hermes.add_bundles(*PLUGINS).project)
    advisory = {"advise_messages": 1, "advise_tool_calls": 0}
    config = {"hermes-continuation": {"advisory": advisory}}
    hermes.configure({"plugins": {"isolation": "host", "config": config}})
    hermes.model.side = lambda prompt: "Lemon tree repotting"
    hermes.model.takes_schemas = False
    hermes.model.scripts["Hand this over"] = [("hermes_handoff_create", {}), "Saved."]

    session = hermes.chat("Repot the lemon tree")
    assert hermes.errors() == {}
    assert hermes.last_output.strip() == "Done."
    assert "[SESSION CONTINUITY: FRESH]" in hermes.model.sent_with("Repot the lemon tree")
    hermes.chat("Hand this over", resume=session)
    messages = hermes.model.turns("Hand this over")[-1]["messages"]
    (created,) = [json.loads(message["content"]) for message in messages if message["role"] == "tool"]
    assert created["success"], created
    assert str(hermes.project) in Path(created["json_path"]).read_text()
    assert hermes.title(session) == "Lemon tree repotting"
    assert hermes.errors() == {}

    assert "plugins.isolation" in hermes.cli("session-scribe", "status").stdout
    handed = hermes.cli("hermes-handoff", "create")
    assert "no `hermes handoff` command" in handed.stderr
    refused = hermes.cli("hermes-handoff", "schedule", "--deliver", "testchat:1", check=False)
    assert refused.returncode and "plugins.isolation" in refused.stderr


def test_on_the_gateway_hooks_work_and_a_command_never_acts_as_the_owner(hermes):
    hermes.add_bundles(*PLUGINS).configure({"plugins": {"isolation": "host"}})
    gateway = Gateway(hermes)
    # Only a platform that comes with Hermes may run beside isolated plugins.
    bundled = hermes.home.parent / "bundled"
    (bundled / "platforms").mkdir(parents=True)
    (hermes.home / "plugins" / "testchat").rename(bundled / "platforms" / "testchat")
    hermes.env["HERMES_BUNDLED_PLUGINS"] = str(bundled)
    hermes.model.side = lambda prompt: "Tax form help"
    with gateway:
        gateway.say("u1", "Which tax form covers freelance income?")
        wait_for(lambda: hermes.title(gateway.session_of("u1")) == "Tax form help", "the title")
        listed = gateway.say("u2", "/scribe list")
    assert "[SESSION CONTINUITY: FRESH]" in hermes.model.sent_with("Which tax form")
    assert "Tax form" not in listed
    is_isolated = "Plugin host started" in (hermes.home / "logs" / "agent.log").read_text()
    assert ("who sent a command" in listed) == is_isolated
    assert hermes.errors() == {}
