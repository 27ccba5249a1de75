"""What holds for every tab's routes, and the Activity tab's own."""

import json
from importlib import import_module

import pytest

from session_continuity.commands import PLUGIN as CONTINUITY
from tests.support.context import Context
from tests.support.dashboard import Dashboard
from tests.support.history import chat
from tests.support.plugins import PLUGINS
from tests.support.sample_activity import add_weeks

each_plugin = pytest.mark.parametrize("plugin", PLUGINS, ids=lambda plugin: plugin.info.name)


def routes_of(plugin):
    return import_module(f"{plugin.info.folder.name}.dashboard.routes").ROUTES


def stored(home):
    """A reader may leave an empty log behind."""
    log = home / "state.db-wal"
    return (home / "state.db").read_bytes(), log.read_bytes() if log.exists() else b""


@each_plugin
def test_a_tab_is_listed_with_its_health(dashboard, profile, plugin):
    listed = {tab["name"]: tab for tab in dashboard.send("GET", "/api/dashboard/plugins").body}
    assert listed[plugin.info.name]["label"] == plugin.info.tab.label
    health = dashboard.routes(plugin, profile.name).get("status")
    assert (health["name"], health["enabled"], health["problems"]) == (plugin.info.name, True, [])
    assert health["home"] == str(profile.home)
    assert dashboard.routes(plugin).get("status")["home"] == str(dashboard.hermes.home)


@each_plugin
def test_every_route_needs_the_token(dashboard, plugin):
    for route in routes_of(plugin):
        path = f"/api/plugins/{plugin.info.name}/{route.path}"
        assert dashboard.send(route.method, path, with_token=False).status == 401


@each_plugin
def test_reading_changes_nothing_and_asks_no_model(dashboard, profile, plugin):
    profile.db.add("s1", chat("Restore the NAS backup"))
    before = stored(profile.home)
    requests = len(dashboard.hermes.model.requests)
    for route in routes_of(plugin):
        if route.method == "GET":
            query = f"profile={profile.name}&session_id=s1&words=backup"
            reply = dashboard.send("GET", f"/api/plugins/{plugin.info.name}/{route.path}?{query}")
            assert reply.status in (200, 400), reply
    assert stored(profile.home) == before
    assert not (profile.home / "plugin-data").exists()
    assert len(dashboard.hermes.model.requests) == requests


@pytest.mark.parametrize("name", ["missing", "../profiles", "/tmp"])
def test_a_profile_is_a_name_that_exists(dashboard, name):
    """From 0.22 Hermes refuses it before we do."""
    reply = dashboard.send("GET", f"/api/plugins/{CONTINUITY.info.name}/status?profile={name}")
    assert reply.status in (400, 404)
    assert name in reply.body["detail"] and "profile" in reply.body["detail"].lower()


def test_bad_arguments_are_named(dashboard, profile):
    routes = dashboard.routes(CONTINUITY, profile.name)
    assert "days is wrong" in routes.refusal("GET", "activity", days="many")
    assert "from 1 to 366" in routes.refusal("GET", "activity", days=5000)
    assert "no person called" in routes.refusal("GET", "standing", person="nobody")


def test_activity_agrees_with_the_commands(dashboard, profile, terminal):
    add_weeks(profile.db, streak=20)
    note = Context(CONTINUITY, profile.db).turn("today", "Good morning")
    routes = dashboard.routes(CONTINUITY, profile.name)
    week = routes.get("activity", days=7)
    drawn = terminal.json(CONTINUITY, "history", "--days", "7")
    assert week["current_streak"] == drawn["current_streak"] == 21
    assert [day["minutes_by_hour"] for day in reversed(week["days"])] == [
        day["minutes_by_hour"] for day in drawn["days"]
    ]
    standing = routes.get("standing")
    assert (standing["label"], standing["gap"], standing["last_note"]) == ("continuous", "0 min", note)


@each_plugin
def test_a_tab_works_alone_in_a_home_with_no_history(hermes, plugin):
    with Dashboard(hermes.add_bundles(plugin)) as dashboard:
        names = json.dumps(dashboard.send("GET", "/api/dashboard/plugins").body)
        assert [other for other in PLUGINS if f'"{other.info.name}"' in names] == [plugin]
        assert dashboard.routes(plugin).get("status")["problems"] == []
        assert dashboard.routes(plugin).get(routes_of(plugin)[0].path)
