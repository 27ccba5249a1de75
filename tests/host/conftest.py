import pytest

from tests.support.gateway import Gateway
from tests.support.hermes import Hermes
from tests.support.model_server import ModelServer


@pytest.fixture
def hermes(tmp_path):
    """The real Hermes, with no plugin yet."""
    model = ModelServer()
    yield Hermes(tmp_path / "real", model)
    model.close()


@pytest.fixture(scope="session")
def running_gateway(tmp_path_factory):
    model = ModelServer()
    hermes = Hermes(tmp_path_factory.mktemp("gateway"), model).add_bundles()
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
