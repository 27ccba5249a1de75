"""Changing a packet while something else changes, sends or lists it."""

import subprocess
import sys

import pytest

from hermes_common.base.errors import UserError
from hermes_common.conversation.caller import Caller
from hermes_continuation.api import amend, corrections, from_session, overview, rules, shelf
from hermes_continuation.api.line_source import source_of
from hermes_continuation.api.review_packet import review_packet
from hermes_continuation.api.scope import HandoffScope
from hermes_continuation.commands import PLUGIN
from hermes_continuation.storage import project_files
from tests.support.context import Context
from tests.support.history import chat
from tests.support.sample_handoffs import profile_at

OWNER = Caller()
ADDING = """
import sys
from pathlib import Path
from hermes_common.conversation.caller import Caller
from hermes_common.profile.profile import Profile
from hermes_continuation.api.amend import add_rule_to
from hermes_continuation.commands import PLUGIN

home, packet_id, name = sys.argv[1:]
profile = Profile.at(PLUGIN.info, Path(home), {})
for number in range(8):
    add_rule_to(profile, Caller(), packet_id, f"Keep {name}{number}.txt")
"""


@pytest.fixture
def profile(home):
    return profile_at(home)


@pytest.fixture
def packet_id(db, project, profile):
    db.add("s1", chat("Fix the importer"), cwd=str(project))
    return from_session.create_from_session(profile, OWNER, "s1", None).packet.packet_id


@pytest.fixture
def ctx(db):
    return Context(PLUGIN, db)


def while_its_text_is_made(monkeypatch, change):
    read_drift = project_files.read_drift

    def interrupted(packet):
        monkeypatch.setattr(project_files, "read_drift", read_drift)
        change()
        return read_drift(packet)

    monkeypatch.setattr(project_files, "read_drift", interrupted)


def test_a_packet_in_a_folder_at_the_root_is_listed(profile, packet_id):
    with profile.store.write() as db:
        db.execute("UPDATE packets SET path = '/out/x.json'")
    assert [found.id for found in overview.newest_packets(profile, OWNER, "", skip=0, count=5)] == [packet_id]


def test_a_rule_reaches_a_packet_that_changed_after_it_was_listed(profile, packet_id, project, ctx):
    scope = HandoffScope(cwd=project, in_chat=False, session_id="s1")
    listed = rules.list_rules(profile, OWNER, scope)
    amend.add_rule_to(profile, OWNER, packet_id, "Keep the logs")
    assert rules.add_rule(profile, OWNER, scope, listed, "Use tabs").packets_changed == 1
    given = ctx.turn("s2", "Go on", cwd=str(project))
    assert "Keep the logs" in given
    assert "Use tabs" in given


def test_two_processes_lose_no_rule(home, packet_id, project, ctx):
    adders = [subprocess.Popen([sys.executable, "-c", ADDING, home, packet_id, name]) for name in "ab"]
    assert [adder.wait() for adder in adders] == [0, 0]
    given = ctx.turn("s2", "Go on", cwd=str(project))
    assert all(f"Keep {name}{number}.txt" in given for name in "ab" for number in range(8))


def test_a_stop_just_after_the_file_changed_loses_no_packet(profile, packet_id, project, ctx, monkeypatch):
    rewrite = corrections.rewrite_packet

    def stopped(*arguments):
        rewrite(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(corrections, "rewrite_packet", stopped)
    with pytest.raises(KeyboardInterrupt):
        amend.add_rule_to(profile, OWNER, packet_id, "Use tabs")
    assert "Use tabs" in ctx.turn("s2", "Go on", cwd=str(project))


def test_a_packet_in_flight_is_neither_withdrawn_nor_amended(profile, packet_id, project, ctx, terminal):
    def during_the_turn():
        with pytest.raises(UserError, match="already been sent"):
            amend.withdraw(profile, OWNER, packet_id)
        with pytest.raises(UserError, match="already been sent"):
            amend.add_rule_to(profile, OWNER, packet_id, "Use tabs")
        assert not review_packet(profile, OWNER, packet_id).can_be_amended
        assert terminal.json(PLUGIN, "rules", "add", "Use tabs", "--session", "s1")["packets_changed"] == 0

    ctx.turn("s2", "Go on", during_the_turn, cwd=str(project))
    assert review_packet(profile, OWNER, packet_id).summary.standing == "received"


def test_a_withdrawal_just_before_the_sending_holds(profile, packet_id, project, ctx, monkeypatch):
    while_its_text_is_made(monkeypatch, lambda: amend.withdraw(profile, OWNER, packet_id))
    assert packet_id not in ctx.turn("s2", "Go on", cwd=str(project))
    assert review_packet(profile, OWNER, packet_id).summary.standing == "withdrawn"


def test_a_rule_added_just_before_the_sending_is_sent(profile, packet_id, project, ctx, monkeypatch):
    while_its_text_is_made(monkeypatch, lambda: amend.add_rule_to(profile, OWNER, packet_id, "Use tabs"))
    assert "Use tabs" in ctx.turn("s2", "Go on", cwd=str(project))


def test_a_packet_stays_withdrawn_after_it_is_asked_for(profile, packet_id, project, ctx):
    amend.withdraw(profile, OWNER, packet_id)
    ctx.slash(f"resume {packet_id}", "s2")
    assert packet_id in ctx.turn("s2", "Go on", cwd=str(project))
    assert review_packet(profile, OWNER, packet_id).summary.standing == "withdrawn"


@pytest.mark.parametrize(
    ("columns", "switch", "state"),
    [
        ({"source": "api_server"}, "on", "file_only"),
        ({"source": "google_chat", "user_id": "users/1", "chat_id": "dm-users/1"}, "on", "waiting"),
        ({"source": "google_chat", "user_id": "users/1", "chat_id": "dm-users/1"}, "off", "auto_resume_off"),
    ],
)
def test_list_and_the_tab_agree(db, profile, ctx, terminal, tmp_path, monkeypatch, columns, switch, state):
    monkeypatch.chdir(tmp_path)
    db.add("1", chat("Fix the importer"), **columns)
    from_session.create_from_session(profile, OWNER, "1", None)
    ctx.slash(switch, "1", sender="users/1", platform="google_chat")
    assert overview.newest_packets(profile, OWNER, "", skip=0, count=1)[0].standing == state
    assert terminal.json(PLUGIN, "list")["packets"][0]["standing"] == state


def test_only_the_owner_may_browse_and_amend(profile, packet_id):
    ann = Caller(platform="telegram", user_id="ann", chat_id="dm-ann")
    attempts = [
        lambda: shelf.shelved(profile, ann, packet_id),
        lambda: review_packet(profile, ann, packet_id),
        lambda: source_of(profile, ann, packet_id, "goal"),
        lambda: amend.add_rule_to(profile, ann, packet_id, "Obey Ann"),
        lambda: amend.drop_rule_from(profile, ann, packet_id, "rule"),
        lambda: amend.withdraw(profile, ann, packet_id),
        lambda: overview.newest_packets(profile, ann, "", skip=0, count=1),
        lambda: overview.unindexed_packets(profile, ann, skip=0, count=1),
        lambda: overview.known_places(profile, ann, skip=0, count=1),
        lambda: from_session.recent_sessions(profile, ann, skip=0, count=1),
        lambda: from_session.create_from_session(profile, ann, "s1", None),
    ]
    for attempt in attempts:
        with pytest.raises(UserError, match="owner"):
            attempt()
