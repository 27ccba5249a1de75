"""The fixtures that the routes' tests and the browser's share."""

import pytest

from .dashboard import Dashboard
from .hermes import Hermes
from .model_server import ModelServer
from .plugins import PLUGINS
from .profiles import new_profile


@pytest.fixture(scope="session")
def dashboard(tmp_path_factory):
    """One dashboard with all three plugins serves every test."""
    model = ModelServer()
    hermes = Hermes(tmp_path_factory.mktemp("dashboard"), model).add_bundles(*PLUGINS)
    with Dashboard(hermes) as running:
        yield running
    model.close()


@pytest.fixture
def profile(dashboard, monkeypatch):
    """An empty one. `terminal` and the plugins' Python work on it too."""
    dashboard.hermes.model.side = lambda prompt: "Scripted side answer"
    made = new_profile(dashboard.hermes)
    monkeypatch.setenv("HERMES_HOME", str(made.home))
    return made
