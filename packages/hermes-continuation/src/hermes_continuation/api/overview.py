"""All of a profile's packets, each with its place, its state and its chain."""

import os
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from hermes_common.base.excerpt import opening
from hermes_common.profile.profile import Profile
from hermes_common.profile.switches import is_on

from ..settings import Settings
from ..storage import packet_pages
from ..storage.packet_files import FOLDER, time_in_name
from ..storage.packet_index import IndexedPacket, Standing
from ..storage.resumed import is_resumed
from .chain import carried_in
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
    standing: Standing
    file: FileState
    received_by: str | None  # a session's id
    continues: str | None  # a packet's id


def newest_packets(
    profile: Profile[Settings], place_id: str, *, skip: int, count: int
) -> list[PacketSummary]:
    beside = shelved(profile, place_id).row if place_id else None
    rows = packet_pages.newest(profile.store, beside, skip=skip, count=count)
    return [summary_of(profile, from_row(row)) for row in rows]


def unindexed_packets(profile: Profile[Settings], *, skip: int, count: int) -> list[PacketSummary]:
    return [summary_of(profile, from_file(path)) for path in unindexed_files(profile)[skip : skip + count]]


def known_places(profile: Profile[Settings], *, skip: int, count: int) -> list[KnownPlace]:
    rows = packet_pages.one_of_each_place(profile.store, skip=skip, count=count)
    return [KnownPlace(id=row.id, where=whereabouts(row.chat, row.project)) for row in rows]


def chain_of(profile: Profile[Settings], found: ShelvedPacket) -> list[PacketSummary]:
    """The oldest first, with this one among them. Empty for one that stands alone."""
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
    project_of_file = found.path.parents[len(FOLDER.parts)]
    return PacketSummary(
        id=found.id,
        created_at=row.created_at if row else time_in_name(found.path),
        goal=opening(_goal(found), _GOAL_CHARS),
        where=whereabouts(row.chat, row.project) if row else whereabouts("", str(project_of_file)),
        standing=_standing(profile, found),
        file="sound" if found.packet else "damaged" if os.path.lexists(found.path) else "gone",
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


def _standing(profile: Profile[Settings], found: ShelvedPacket) -> Standing:
    row = found.row
    if row is None or (is_resumed(row) and not row.received_by):
        return "file_only"
    if found.packet is None:  # deleting its file withdraws a packet
        return "withdrawn" if row.is_undelivered else row.state
    auto_resume = profile.settings.auto_resume and is_on(profile.store, row.chat)
    standing = row.standing(found.packet, time.time(), auto_resume=auto_resume)
    return "file_only" if standing == "waiting" and _is_for_no_one(row) else standing


def _is_for_no_one(row: IndexedPacket) -> bool:
    """Someone with no id, as on the API server, is not known again in another session."""
    return row.person.endswith(f"/{row.made_in}")


def _goal(found: ShelvedPacket) -> str:
    if found.packet:
        return found.packet.current_goal
    findings = carried_in(found.row).findings if found.row else ()
    goals = [finding.text for finding in findings if finding.kind == "goal"]
    return goals[-1] if goals else ""
