"""Every way of installing, outside the checkout."""

import json
import shutil
import sys

import pytest
import yaml

from tests.support.hermes import BIN, ROOT, copy_of_checkout, run, uv
from tests.support.plugins import CONTINUITY, PLUGINS, SCRIBE, each_plugin
from tests.support.projects import repository


def status(hermes, plugin):
    return json.loads(hermes.run(plugin.info.subcommand, "status", "--json").stdout)


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheels")
    checkout = copy_of_checkout(folder / "checkout")
    uv("build", "--all-packages", "--python", sys.executable, "--out-dir", folder, cwd=checkout)
    shutil.rmtree(checkout)
    return {path.name.split("-")[0]: path for path in folder.glob("*.whl")}


@each_plugin
def test_a_plugin_works_alone_once_its_installer_is_deleted(hermes, wheels, tmp_path, plugin):
    venv = tmp_path / "installer"
    uv("venv", "--python", sys.executable, venv)
    uv(
        "pip",
        "install",
        "--python",
        venv / BIN / "python",
        wheels["hermes_common"],
        wheels[plugin.info.folder.name],
    )
    module = run([venv / BIN / "python", "-m", plugin.info.folder.name, "--version"], env=hermes.env)
    assert module.stdout == f"{plugin.info.name} {plugin.info.version}\n"
    run([venv / BIN / plugin.info.cli, "install"], env=hermes.env)
    shutil.rmtree(venv)

    hermes.chat("Sort the seed catalogue")
    found = status(hermes, plugin)
    assert found["plugin_path"] == str(hermes.home / "plugins" / plugin.info.name)
    assert found["last_hook_at"] and not found["last_error"]


def test_uvx_from_a_git_url(hermes, tmp_path):
    origin = repository(copy_of_checkout(tmp_path / "origin"))
    source = f"git+{origin.as_uri()}#subdirectory=packages/{SCRIBE.info.name}"
    scratch = {name: value for name, value in hermes.env.items() if name != "PATH"}
    scratch["UV_CACHE_DIR"] = uv("cache", "dir").stdout.strip()
    command = (SCRIBE.info.cli, "install", "--hermes", hermes.program)
    uv("tool", "run", "--python", sys.executable, "--from", source, *command, env=scratch, cwd=tmp_path)
    assert status(hermes, SCRIBE)["enabled"]


def test_the_entry_points(hermes, wheels, tmp_path):
    site = tmp_path / "site"
    uv("pip", "install", "--python", hermes.python, "--no-deps", "--target", site, *wheels.values())
    hermes.env["PYTHONPATH"] = str(site)
    hermes.configure({"plugins": {"enabled": [plugin.info.name for plugin in PLUGINS]}})
    session = hermes.chat("Sort the seed catalogue")
    assert "[SESSION CONTINUITY: FRESH]" in hermes.model.sent_with("Sort") and hermes.title(session)
    for plugin in PLUGINS:
        assert status(hermes, plugin)["plugin_path"] == str(site / plugin.info.folder.name)


def test_hermes_plugins_install_takes_the_bundles(hermes, tmp_path):
    branch = tmp_path / "plugins-branch"
    run([sys.executable, "-m", "nox", "-s", "bundle", "--", branch], cwd=ROOT)
    repository(branch)
    for plugin in PLUGINS:
        hermes.run("plugins", "install", f"{branch.as_uri()}#{plugin.info.name}", "--enable")
        assert status(hermes, plugin)["plugin_path"] == str(hermes.home / "plugins" / plugin.info.name)


def test_hermes_plugins_install_refuses_a_source_folder_and_says_what_to_use(hermes, tmp_path):
    origin = repository(copy_of_checkout(tmp_path / "origin"))
    source = f"{origin.as_uri()}#packages/{SCRIBE.info.name}"
    done = hermes.run("plugins", "install", source, "--enable", check=False)
    assert done.returncode
    assert "from the plugins branch" in " ".join((done.stdout + done.stderr).split())
    assert not (hermes.home / "plugins" / SCRIBE.info.name).exists()


def test_a_session_deleted_in_hermes_is_cleared_and_purge_deletes_the_rest(hermes):
    hermes.add_bundles(SCRIBE)
    hermes.chat("Sort the seed catalogue")
    deleted = hermes.chat("Plan the surprise party")
    hermes.cli(SCRIBE.info.cli, "rename", deleted, "A secret plan")
    log = hermes.home / SCRIBE.info.log
    assert deleted in log.read_text()
    hermes.run("sessions", "delete", deleted, "--yes")
    hermes.chat("Water the tomatoes")
    assert deleted not in log.read_text()
    assert hermes.errors() == {}

    hermes.configure({"plugins": {"enabled": []}})  # 0.22 needs the network to disable a plugin
    hermes.cli(SCRIBE.info.cli, "uninstall", "--purge", "--yes")
    assert not log.exists() and not (hermes.home / "plugin-data" / SCRIBE.info.name).exists()


def test_install_upgrade_and_uninstall_in_the_active_profile(hermes):
    profile = hermes.home / "profiles" / "work"
    hermes.prepare(profile)
    (hermes.home / "active_profile").write_text("work\n")
    folder = profile / "plugins" / CONTINUITY.info.name

    first = hermes.cli(CONTINUITY.info.cli, "install")
    (copy,) = profile.glob("config.yaml.*")
    assert str(copy) in first.stderr and copy.read_text().startswith("# My own comment")
    assert not (hermes.home / "plugins" / CONTINUITY.info.name).exists()

    hermes.cli(CONTINUITY.info.cli, "--record")
    (folder / "bundle.json").write_text(json.dumps({"name": CONTINUITY.info.name, "version": "0.0.1"}))
    (folder / "__init__.py").write_text("raise ImportError('an old release')\n")
    assert "Upgraded session-continuity 0.0.1" in hermes.cli(CONTINUITY.info.cli, "install").stdout
    assert json.loads(hermes.run("continuity", "--check", "--json").stdout)["status_label"] == "continuous"

    hermes.run("continuity", "uninstall")
    assert not folder.exists() and not (profile / "skills" / CONTINUITY.info.name).exists()
    assert CONTINUITY.info.name not in yaml.safe_load((profile / "config.yaml").read_text())["plugins"].get(
        "enabled", []
    )
    assert (
        json.loads(hermes.cli(CONTINUITY.info.cli, "--check", "--json").stdout)["status_label"]
        == "continuous"
    )


def test_when_hermes_cannot_enable_a_plugin_the_error_gives_a_way_that_works(hermes, tmp_path):
    offline = tmp_path / "offline-hermes"
    offline.write_text("#!/bin/sh\necho 'download failed' >&2\nexit 1\n")
    offline.chmod(0o755)
    failed = hermes.cli(SCRIBE.info.cli, "install", "--hermes", offline, check=False)
    assert failed.returncode and "download failed" in failed.stderr
    assert "list session-scribe under plugins.enabled" in failed.stderr
    assert str(hermes.home / "config.yaml") in failed.stderr

    hermes.configure({"plugins": {"enabled": [SCRIBE.info.name]}})
    assert "Hermes loads it" in hermes.cli(SCRIBE.info.cli, "install").stdout


def test_the_skills_pass_hermes_scanner_and_are_listed(hermes):
    scan = (
        "import sys, pathlib; from tools.skills_guard import scan_skill, should_allow_install\n"
        "result = scan_skill(pathlib.Path(sys.argv[1]), source='community')\n"
        "print(result.verdict, should_allow_install(result)[0], result.findings)"
    )
    hermes.add_bundles(*PLUGINS)
    for plugin in PLUGINS:
        assert hermes.script(scan, plugin.info.folder / "skills" / plugin.info.name).startswith("safe True")
        hermes.cli(plugin.info.cli, "install")
    listed = hermes.run("skills", "list", env=hermes.env | {"COLUMNS": "200"}).stdout
    assert all(plugin.info.name in listed for plugin in PLUGINS)


def test_hermes_accepts_every_hook_and_tool_that_a_manifest_names(hermes):
    hermes.add_bundles(*PLUGINS)
    code = (
        "import json; from hermes_cli import plugins; plugins.discover_plugins()\n"
        "loaded = plugins.get_plugin_manager()._plugins\n"
        "print(json.dumps({name: [sorted(set(p.hooks_registered) & plugins.VALID_HOOKS),"
        " sorted(p.tools_registered), p.commands_registered] for name, p in loaded.items()}))"
    )
    loaded = json.loads(hermes.script(code))
    for plugin in PLUGINS:
        tools = sorted(tool.name for tool in plugin.tools)
        assert loaded[plugin.info.name] == [sorted(plugin.hooks), tools, [plugin.info.slash]]


def test_a_bundle_installs_itself_again_with_its_tab(hermes):
    plugin = PLUGINS[0]
    folder = hermes.add_bundles(plugin).home / "plugins" / plugin.info.name / "dashboard"
    before = sorted(folder.rglob("*"))
    assert "Reinstalled" in hermes.run(plugin.info.subcommand, "install").stdout
    assert sorted(folder.rglob("*")) == before
