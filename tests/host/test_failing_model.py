"""A model that fails the side calls, on the real gateway."""

import threading

import pytest

from tests.support.hermes import wait_for


@pytest.fixture
def running_gateway(own_gateway):
    """After a 401, which comes last, Hermes sends the provider no side call for ten minutes."""
    return own_gateway


@pytest.mark.parametrize(
    ("answer", "cause"),
    [(429, "HTTP 429"), (500, "HTTP 500"), ("{ junk", "no title"), (None, "timed out"), (401, "HTTP 401")],
)
def test_a_failing_model_stops_no_chat_and_shows_in_status(gateway, answer, cause):
    hermes, user, release = gateway.hermes, gateway.new_user(), threading.Event()
    hermes.configure({"scribe": {"timeout": 1}})
    hermes.model.side = lambda prompt: answer or (release.wait(60) and "Too late")
    try:
        assert gateway.say(user, f"Mend the fence for {user}") == "Done."
        wait_for(lambda: cause in hermes.errors().get("session-scribe", ""), f"the error {cause}")
        assert cause not in gateway.say(user, "/scribe status")  # in a chat, it could be another person's
        assert cause in hermes.cli("session-scribe", "status").stdout
        assert hermes.title(gateway.session_of(user)).startswith("Mend the fence")
    finally:
        release.set()
        gateway.say(user, "/scribe on")
