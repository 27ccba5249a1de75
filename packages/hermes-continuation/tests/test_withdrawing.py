"""Withdrawing a packet, and browsing them as the owner."""

import time

import pytest

from hermes_common.conversation.caller import Caller
from hermes_continuation.api import amend
from hermes_continuation.api.from_session import create_from_session
from hermes_continuation.api.overview import newest_packets
from hermes_continuation.commands import PLUGIN
from hermes_continuation.packet.marking import Stretch, marked
from hermes_continuation.storage.deliveries import Delivery, save_delivery
from hermes_continuation.storage.packet_index import PacketIndex
from tests.support.context import Context
from tests.support.history import chat
from tests.support.sample_handoffs import profile_at


@pytest.fixture
def owner(home):
    return profile_at(home)


@pytest.fixture
def made(db, project, owner):
    db.add("s1", chat("Fix the importer"), cwd=str(project))
    return create_from_session(owner, Caller(), "s1", None)


def test_a_withdrawn_packet_reaches_no_session_and_opens_only_by_name(db, project, owner, made, terminal):
    packet_id = made.packet.packet_id
    amend.withdraw(owner, Caller(), packet_id)
    ctx = Context(PLUGIN, db)
    ctx.fire("on_session_finalize", session_id="s1", platform="cli")
    given = ctx.turn("s2", "hello", cwd=str(project))
    assert packet_id not in given
    assert "handoff saved" not in given
    assert "withdrawn" in terminal.run(PLUGIN, "list").out
    assert "no packet here" in terminal.error(PLUGIN, "show")
    assert made.packet.resume_prompt in terminal.run(PLUGIN, "resume", packet_id).out


def test_a_session_that_was_about_to_get_it_does_not(db, project, owner, made):
    index = PacketIndex(owner.store)
    row = index.by_id(made.packet.packet_id)
    index.assign(row, "s2", is_successor=False)
    due = Delivery(
        session_id="s2",
        kind="packet",
        subject=row.path,
        packet_id=row.id,
        person="local",
        chat="",
        at=time.time(),
    )
    save_delivery(owner.store, due)
    amend.withdraw(owner, Caller(), row.id)
    assert row.id not in Context(PLUGIN, db).turn("s2", "Go on", cwd=str(project))


def test_a_session_whose_folder_is_gone_uses_neither_it_nor_this_process_s(db, project, owner, tmp_path):
    db.add("s1", chat("Fix the importer"), cwd=str(tmp_path / "removed"))
    assert create_from_session(owner, Caller(), "s1", None).json_path.is_relative_to(owner.data)
    assert not (tmp_path / "removed").exists()
    assert list(project.iterdir()) == []
    assert newest_packets(owner, Caller(), "", skip=0, count=1)[0].where.name == "Home folder"


def test_a_packet_for_someone_with_no_id_is_not_said_to_wait(db, owner):
    db.add("s1", chat("Fix the importer"), source="api_server")
    create_from_session(owner, Caller(), "s1", None)
    assert newest_packets(owner, Caller(), "", skip=0, count=1)[0].standing == "file_only"


def test_pages_follow_on(owner, made):
    later = [create_from_session(owner, Caller(), "s1", None).packet.packet_id for _ in range(2)]
    pages = [newest_packets(owner, Caller(), "", skip=skip, count=2) for skip in (0, 2)]
    assert [[packet.id for packet in page] for page in pages] == [later[::-1], [made.packet.packet_id]]


def test_a_quotation_is_marked_across_line_breaks_and_a_cut():
    assert marked("So: use (a)\n  only.", ["use (a) only"]) == [
        Stretch("So: "),
        Stretch("use (a)\n  only", is_quoted=True),
        Stretch("."),
    ]
    ends = [part.text for part in marked("first middle last", ["first … last"]) if part.is_quoted]
    assert ends == ["first", "last"]
