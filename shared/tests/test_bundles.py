import subprocess
import sys

import pytest
import yaml

from hermes_common.config import rules
from hermes_common.install.bundle import bundle_files, manifest
from hermes_common.install.installer import write_files
from tests.support.hermes import PLUGINS, SCRIBE

each_plugin = pytest.mark.parametrize("plugin", PLUGINS, ids=lambda plugin: plugin.name)

IMPORT_ALL = """
import importlib, pathlib, sys
sys.path.insert(0, ".")
paths = [p for p in pathlib.Path("bundle").rglob("*.py") if p.stem != "__main__"]
for path in paths:
    importlib.import_module(".".join(path.with_suffix("").parts).removesuffix(".__init__"))
print(len(paths), callable(sys.modules["bundle"].register))
"""


@each_plugin
def test_every_module_of_a_bundle_imports_with_the_standard_library_alone(tmp_path, plugin):
    write_files(tmp_path / "bundle", bundle_files(plugin))
    done = subprocess.run(
        [sys.executable, "-I", "-S", "-c", IMPORT_ALL], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stderr == ""
    count, has_register = done.stdout.split()
    assert int(count) > 40 and has_register == "True"


@each_plugin
def test_the_manifest_describes_every_setting(plugin):
    described = yaml.safe_load(manifest(plugin))
    assert (described["name"], described["version"]) == (plugin.name, plugin.version)
    assert list(described["config_schema"]) == list(rules(plugin.settings))


@pytest.mark.parametrize("place", ["plugins", "skills"])
@pytest.mark.parametrize("command", ["install", "uninstall"])
def test_a_folder_that_is_not_ours_is_left_alone(terminal, home, place, command):
    (home / place / SCRIBE.name).mkdir(parents=True)
    (home / place / SCRIBE.name / "SKILL.md").write_text("someone else's")
    assert "isn't ours" in terminal.error(SCRIBE, command, "--hermes", sys.executable)
    assert [path.read_text() for path in home.rglob("*") if path.is_file()] == ["someone else's"]


def test_without_hermes_nothing_is_written(terminal, home, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "--hermes PATH" in terminal.error(SCRIBE, "install")
    assert list(home.iterdir()) == []


def test_an_upgrade_that_does_not_load_is_rolled_back(terminal, home):
    folder = home / "plugins" / SCRIBE.name
    old = {
        "__init__.py": b"# the old entry\n",
        "bundle.json": b'{"name": "session-scribe", "version": "0.0.1"}',
    }
    write_files(folder, old)
    (home / "config.yaml").write_text("plugins: {enabled: [session-scribe]}")
    assert "0.0.1 is back in place" in terminal.error(SCRIBE, "install", "--hermes", sys.executable)
    assert {name: (folder / name).read_bytes() for name in old} == old
