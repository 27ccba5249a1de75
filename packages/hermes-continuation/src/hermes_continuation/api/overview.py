"""All of a profile's packets, each with its place, its state and its chain."""

import os
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from hermes_common.base.excerpt import opening
from hermes_common.conversation.caller import Caller
from hermes_common.profile.profile import Profile

from ..settings import Settings
from ..storage import packet_pages
from ..storage.packet_files import FOLDER, time_in_name
from ..storage.packet_index import PacketState
from .chain import carried_in
from .packet_state import state_of
from .shelf import ShelvedPacket, from_file, from_row, shelved, unindexed_files

_GOAL_CHARS = 200
_NAME_CHARS = 300
_MOST_EACH_WAY = 10  # packets of a chain

FileState = Literal["sound", "gone", "damaged"]


@dataclass(frozen=True, kw_only=True)
class Whereabouts:
    kind: Literal["project", "chat"]
    name: str
    folder: str = ""  # of a project


@dataclass(frozen=True, kw_only=True)
class KnownPlace:
    id: str  # that of its first packet
    where: Whereabouts


@dataclass(frozen=True, kw_only=True)
class PacketSummary:
    id: str
    created_at: float
    goal: str
    where: Whereabouts
    standing: PacketState
    file: FileState
    received_by: str | None  # a session's id
    continues: str | None  # a packet's id


def newest_packets(
    profile: Profile[Settings], caller: Caller, place_id: str, *, skip: int, count: int
) -> list[PacketSummary]:
    caller.require_owner()
    beside = shelved(profile, caller, place_id).row if place_id else None
    rows = packet_pages.newest(profile.store, beside, skip=skip, count=count)
    return [summary_of(profile, from_row(row)) for row in rows]


def unindexed_packets(
    profile: Profile[Settings], caller: Caller, *, skip: int, count: int
) -> list[PacketSummary]:
    return [
        summary_of(profile, from_file(path)) for path in unindexed_files(profile, caller)[skip : skip + count]
    ]


def known_places(profile: Profile[Settings], caller: Caller, *, skip: int, count: int) -> list[KnownPlace]:
    caller.require_owner()
    rows = packet_pages.one_of_each_place(profile.store, skip=skip, count=count)
    return [KnownPlace(id=row.id, where=whereabouts(row.chat, row.project)) for row in rows]


def chain_of(profile: Profile[Settings], caller: Caller, found: ShelvedPacket) -> list[PacketSummary]:
    """The oldest first, with this one among them. Empty for one that stands alone."""
    caller.require_owner()
    if found.row is None:
        return []
    rows = [found.row]
    for _ in range(_MOST_EACH_WAY):
        if earlier := packet_pages.predecessor_of(profile.store, rows[0]):
            rows.insert(0, earlier)
    for _ in range(_MOST_EACH_WAY):
        later = packet_pages.follower_of(profile.store, rows[-1])
        if later is None:
            break
        rows.append(later)
    return [summary_of(profile, from_row(row)) for row in rows] if len(rows) > 1 else []


def summary_of(profile: Profile[Settings], found: ShelvedPacket) -> PacketSummary:
    row = found.row
    earlier = packet_pages.predecessor_of(profile.store, row) if row else None
    return PacketSummary(
        id=found.id,
        created_at=row.created_at if row else time_in_name(found.path),
        goal=opening(_goal(found), _GOAL_CHARS),
        where=_where(found),
        standing=state_of(profile, row, found.file.packet, time.time()),
        file="sound" if found.file.packet else "damaged" if os.path.lexists(found.path) else "gone",
        received_by=row.received_by if row else None,
        continues=earlier.id if earlier else None,
    )


def whereabouts(chat: str, project: str) -> Whereabouts:
    if chat:
        return Whereabouts(kind="chat", name=opening(chat, _NAME_CHARS))
    if not project:
        return Whereabouts(kind="project", name="No project")
    folder = Path(project)
    name = "Home folder" if folder == Path.home().resolve() else folder.name or project
    return Whereabouts(kind="project", name=opening(name, _NAME_CHARS), folder=opening(project, _NAME_CHARS))


def _where(found: ShelvedPacket) -> Whereabouts:
    if found.row:
        return whereabouts(found.row.chat, found.row.project)
    project = found.path.parents[len(FOLDER.parts)]  # a file with no row was found in a project's folder
    return whereabouts("", str(project))


def _goal(found: ShelvedPacket) -> str:
    if found.file.packet:
        return found.file.packet.current_goal
    findings = carried_in(found.row).findings if found.row else ()
    goals = [finding.text for finding in findings if finding.kind == "goal"]
    return goals[-1] if goals else ""
