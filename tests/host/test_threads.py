"""`rename_threads` in the real gateway, with the test platform standing in for Telegram and Discord."""

import pytest

from tests.support.gateway import Gateway
from tests.support.hermes import wait_for
from tests.support.plugins import SCRIBE

GROUP = "100"
THREAD = "7"
HAS_ACTIONS = (
    "from hermes_cli.plugins import PluginContext; print(hasattr(PluginContext, 'platform_actions'))"
)


@pytest.mark.parametrize("platform", ["telegram", "discord"])
def test_t22_a_thread_is_renamed_only_with_the_setting_and_consent(hermes, platform):
    can_rename = hermes.script(HAS_ACTIONS).strip() == "True"
    hermes.add_bundles(SCRIBE).configure({"auxiliary": {"title_generation": {"enabled": False}}})
    with Gateway(hermes, platform) as gateway:
        user = gateway.new_user()

        def say(text):
            return gateway.say(user, text, GROUP, THREAD)

        def retitle(title):
            hermes.model.side = lambda prompt: title
            reply = say("/scribe retitle")
            assert hermes.title(gateway.session_of(user, GROUP)) == title, reply
            return reply

        say("Feed my sourdough starter")
        assert "keeps its name: `rename_threads` is off" in retitle("Sourdough feeding")
        hermes.configure({"scribe": {"rename_threads": True}})
        obstacle = "Hermes lacks your consent" if can_rename else "renaming needs Hermes 0.20"
        assert f"keeps its name: {obstacle}" in retitle("Sourdough timing")
        assert gateway.names_given_to(THREAD) == []

        consent = {"granted_capabilities": list(SCRIBE.capabilities)}
        hermes.configure({"plugins": {"entries": {SCRIBE.info.name: consent}}})
        reply = retitle("Sourdough starter care")
        if not can_rename:
            assert f"keeps its name: {obstacle}" in reply
            assert gateway.names_given_to(THREAD) == []
            return
        assert "Renamed the thread too." in reply
        assert gateway.names_given_to(THREAD) == ["Sourdough starter care"]

        hermes.model.side = lambda prompt: "Bicycle gear tuning"
        say("Now tune the bicycle gears")
        say("The bicycle chain still slips")
        wait_for(lambda: "Bicycle gear tuning" in gateway.names_given_to(THREAD), "the live title", 30)
    assert hermes.errors() == {}
