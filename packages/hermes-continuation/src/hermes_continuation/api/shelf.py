"""Opening any packet by an id, for the profile's owner: one of the index, or a file that it doesn't know."""

import os
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from hermes_common.base.errors import UserError
from hermes_common.conversation.caller import Caller
from hermes_common.profile.profile import Profile

from ..settings import Settings
from ..storage import packet_pages
from ..storage.packet_files import packets_in, time_in_name
from ..storage.packet_index import IndexedPacket, PacketIndex
from ..storage.vouching import PacketFile, examine
from .projects import project_root, with_folder

_FILE_PREFIX = "file-"
_FILE_ID_DIGITS = 12
_RECENT_SESSIONS = 300


@dataclass(frozen=True, kw_only=True)
class ShelvedPacket:
    id: str
    path: Path
    row: IndexedPacket | None  # None for one of 0.3, or of another profile
    file: PacketFile


def shelved(profile: Profile[Settings], caller: Caller, packet_id: str) -> ShelvedPacket:
    caller.require_owner()
    if row := PacketIndex(profile.store).by_id(packet_id):
        return from_row(row)
    if packet_id.startswith(_FILE_PREFIX):
        for path in unindexed_files(profile, caller):
            if _file_id(path) == packet_id:
                return from_file(path)
    raise UserError("This profile has no packet with that id, or its file is gone. Choose one from the list.")


def from_row(row: IndexedPacket) -> ShelvedPacket:
    path = Path(row.path)
    return ShelvedPacket(id=row.id, path=path, row=row, file=examine(path, row))


def from_file(path: Path) -> ShelvedPacket:
    return ShelvedPacket(id=_file_id(path), path=path, row=None, file=examine(path, None))


def unindexed_files(profile: Profile[Settings], caller: Caller) -> list[Path]:
    """In the projects of packets, of recent sessions and of `watch_repos`. The newest first."""
    caller.require_owner()
    with profile.history() as history:
        sessions = [with_folder(profile, found) for found in history.recent(caller, _RECENT_SESSIONS)]
    named = {session.cwd for session in sessions}
    named.update(packet_pages.projects(profile.store))
    named.update(os.path.expanduser(name) for name in profile.settings.watch_repos)  # noqa: PTH111 - it never raises
    folders = {Path(name).resolve() for name in named if is_folder(name)}
    folders |= {project_root(folder) for folder in folders}
    indexed = packet_pages.indexed_paths(profile.store)
    found = [path for folder in folders for path in packets_in(folder) if str(path) not in indexed]
    unknown = [path for path in found if not _is_indexed(path, indexed)]
    return sorted(unknown, key=lambda path: (time_in_name(path), path), reverse=True)


def is_folder(name: str) -> bool:
    """A relative one would be taken from this process's folder, which is no session's."""
    return Path(name).is_absolute() and os.path.isdir(name)  # noqa: PTH112 - it never raises


def _is_indexed(path: Path, indexed: set[str]) -> bool:
    """By way of a link."""
    return any(Path(name).resolve() == path for name in indexed if name.endswith(path.name))


def _file_id(path: Path) -> str:
    return _FILE_PREFIX + sha256(os.fsencode(path)).hexdigest()[:_FILE_ID_DIGITS]
