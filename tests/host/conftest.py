from pathlib import Path

import pytest

from tests.support.dashboard_fixtures import dashboard, profile  # noqa: F401
from tests.support.gateway import Gateway
from tests.support.hermes import Hermes
from tests.support.model_server import ModelServer
from tests.support.plugins import PLUGINS


@pytest.hookimpl(tryfirst=True)  # before pytest-xdist and `-m` read the marks
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.slow)
        if "running_gateway" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("gateway"))
        if "dashboard" in item.fixturenames and item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.xdist_group("dashboard"))


@pytest.fixture
def hermes(tmp_path):
    """The real Hermes, with no plugin yet."""
    model = ModelServer()
    yield Hermes(tmp_path / "real", model)
    model.close()


@pytest.fixture(scope="session")
def running_gateway(tmp_path_factory):
    model = ModelServer()
    hermes = Hermes(tmp_path_factory.mktemp("gateway"), model).add_bundles(*PLUGINS)
    with Gateway(hermes) as gateway:
        yield gateway
    model.close()


@pytest.fixture
def gateway(running_gateway):
    """One gateway with all three plugins serves every test. Each test has its own users."""
    hermes = running_gateway.hermes
    config = (hermes.home / "config.yaml").read_text()
    hermes.model.side = lambda prompt: "Scripted side answer"
    for path in hermes.home.glob("plugin-data/*/last-error"):
        path.unlink()
    yield running_gateway
    (hermes.home / "config.yaml").write_text(config)
