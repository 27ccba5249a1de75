"""The three plugins at work in the real Hermes, in a scratch home."""

import tempfile
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.support.hermes import PLUGINS, Hermes
from tests.support.model_server import ModelServer
from tests.support.projects import REQUEST, session_from_eight_hours_ago

WIDTH = 96


def show(heading, text=""):
    print(f"\n{heading}", flush=True)
    for line in text.splitlines():
        print(textwrap.fill(line, WIDTH, initial_indent="   ", subsequent_indent="   "), flush=True)


def main():
    print(
        "The real Hermes, in a scratch home. The model is scripted: no key is used and nothing is sent out."
    )
    model = ModelServer()
    with tempfile.TemporaryDirectory(prefix="demo-") as folder:
        hermes = Hermes(Path(folder).resolve(), model)
        show("Eight hours ago you said hello, and then:", REQUEST)
        session = session_from_eight_hours_ago(hermes)
        show('Now you install the plugins and resume with "Where were we?"')
        # Enabled beforehand, the three installs don't each rewrite the config, and can run at once.
        hermes.configure({"plugins": {"enabled": [plugin.name for plugin in PLUGINS]}})
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda plugin: hermes.cli(plugin.cli, "install"), PLUGINS))
        hermes.chat("Where were we?", resume=session)

        note = model.sent_with("Where were we?").removeprefix("Where were we?").strip()
        show("1. session-continuity added this to the model's request:", note)
        show("2. session-scribe titled the session:", hermes.cli("session-scribe", "list").stdout)
        created = hermes.cli("hermes-handoff", "create").stdout
        show("3. `hermes-handoff create` wrote:", created.replace(f"{hermes.project}/", ""))
        show("   and `hermes-handoff resume` prints:", hermes.cli("hermes-handoff", "resume").stdout)
    model.close()


if __name__ == "__main__":
    main()
