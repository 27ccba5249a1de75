"""Coming back the next day with no command beforehand, on the real CLI and gateway."""

from tests.support import two_days
from tests.support.brief_model import ASKS_FOR_BRIEF
from tests.support.gateway import Gateway
from tests.support.packets import binding, in_force, packet_in, section
from tests.support.plugins import PLUGINS
from tests.support.projects import GOAL, RULE
from tests.support.two_days import AUTHOR, BAN, CHANGE, NEW_RULE, QUESTION, REQUEST, SUBJECT


def assert_told_where_things_stand(text, prompt):
    assert GOAL in section(prompt, "Current Goal")
    assert RULE in binding(prompt) and NEW_RULE in binding(prompt)
    assert BAN not in binding(prompt)
    assert AUTHOR in text and SUBJECT in text


def assert_resumed(model):
    assert "hermes_handoff_resume" in model.sent_with(QUESTION)
    result = two_days.tool_result(model)
    changes = " ".join(result["drift"])
    assert_told_where_things_stand(changes, result["resume_prompt"])
    assert "Fix the discount" not in changes, "the session's own commit is no news"
    assert len(model.side_calls(ASKS_FOR_BRIEF)) == 1


def test_a_two_day_task_in_the_terminal(hermes):
    hermes.add_bundles(*PLUGINS)
    two_days.set_up(hermes)
    hermes.chat(CHANGE, resume=hermes.chat(REQUEST))
    two_days.pass_the_night(hermes)
    assert not hermes.model.side_calls(ASKS_FOR_BRIEF)

    today = hermes.chat(QUESTION)
    assert_resumed(hermes.model)
    assert not (hermes.project / ".hermes").exists()
    packet = packet_in(hermes.cli("hermes-handoff", "create", "--session", today, "--json").stdout)
    assert in_force(packet) == [RULE, NEW_RULE]
    assert hermes.errors() == {}


def test_a_two_day_task_in_a_chat(hermes):
    """It has a gateway to itself, since the night passes for all who use one."""
    hermes.add_bundles(*PLUGINS)
    model = hermes.model
    two_days.set_up(hermes)
    with Gateway(hermes) as gateway:
        user = gateway.new_user()
        gateway.say(user, REQUEST)
        gateway.say(user, CHANGE)
        two_days.pass_the_night(hermes)
        gateway.say(user, "/new")
        gateway.say(user, QUESTION)
        assert_resumed(model)

        gateway.say(gateway.new_user(), QUESTION)
        assert "hermes_handoff_resume" not in model.sent_with(QUESTION)
        assert two_days.tool_result(model)["success"] is False
        assert "discount" not in gateway.say(user, "/continuation resume invoice", group="office")

        gateway.say(user, "/new")
        shown = gateway.say(user, "/continuation resume discount percentage")
        assert GOAL in shown and NEW_RULE in shown and SUBJECT in shown
        gateway.say(user, "Go on with it")
        sent = model.sent_with("Go on with it")
        assert_told_where_things_stand(sent, sent)
    assert hermes.errors() == {}
