"""Finding and opening the packets that a caller may see."""

import time
from dataclasses import dataclass
from pathlib import Path

from hermes_common.base.errors import UserError
from hermes_common.base.files import typed_path
from hermes_common.base.records import JsonObject
from hermes_common.base.redact import scrub
from hermes_common.conversation.caller import Caller
from hermes_common.profile.profile import Profile

from ..packet.drift import Drift
from ..packet.markdown import KEYS_NOT_SHOWN, to_markdown
from ..packet.model import Packet
from ..settings import Settings
from ..storage.packet_files import FOLDER, json_path, packets_in, read_packet, time_in_name
from ..storage.packet_index import DeliveryState, PacketIndex, PacketState
from ..storage.project_files import read_drift
from ..storage.resumed import is_resumed
from .chain import for_delivery
from .packet_state import state_of
from .projects import project_root, require_folder


@dataclass(frozen=True, kw_only=True)
class PacketSearch:
    cwd: Path
    project: Path | None = None
    prefix: str  # how the caller reaches our commands, for an error's next step

    @property
    def folder(self) -> Path:
        return self.project or self.cwd.resolve()


@dataclass(frozen=True)
class ResumedPacket:
    path: Path
    packet: Packet
    prompt: str
    drift: Drift
    left_at: float = 0  # when its conversation was last active, if that was read just now


@dataclass(frozen=True)
class ShownPacket:
    as_stored: JsonObject
    markdown: str
    prompt: str
    drift: Drift


@dataclass(frozen=True, kw_only=True)
class ListedPacket:
    id: str | None  # None for one that this profile didn't write
    created_at: str
    state: DeliveryState
    goal: str
    json_path: Path
    standing: PacketState
    received_by: str | None  # a session's id
    project: str | None


@dataclass(frozen=True)
class PacketList:
    packets: tuple[ListedPacket, ...]
    problems: tuple[str, ...]  # one for each file that can't be read


def open_packet(path: Path, *, as_stored: bool = False) -> ResumedPacket:
    packet = read_packet(path).packet
    prompt = (packet if as_stored else for_delivery(packet)).resume_prompt
    return ResumedPacket(path, packet, scrub(prompt), read_drift(packet))


def show_packet(
    profile: Profile[Settings], caller: Caller, search: PacketSearch, name: str = ""
) -> ShownPacket:
    path = find_packet(profile, caller, search, name)
    stored = read_packet(path)
    if stored.damaged - KEYS_NOT_SHOWN:
        raise UserError(f"{path} has a damaged section. `{search.prefix} resume` still prints its prompt.")
    return ShownPacket(
        as_stored=stored.as_stored,
        markdown=scrub(to_markdown(stored.packet)),
        prompt=scrub(for_delivery(stored.packet).resume_prompt),
        drift=read_drift(stored.packet),
    )


def list_packets(profile: Profile[Settings], caller: Caller, search: PacketSearch, count: int) -> PacketList:
    indexed = {row.id: row for row in PacketIndex(profile.store).visible(caller)}
    now = time.time()
    packets = []
    problems = []
    for path in _newest_first(profile, caller, search)[:count]:
        try:
            packet = read_packet(path).packet
        except UserError as error:
            problems.append(str(error))
            continue
        row = indexed.get(packet.packet_id)
        packets.append(
            ListedPacket(
                id=row.id if row else None,
                created_at=packet.created_at,
                state=row.delivery(now) if row else "stored",
                goal=scrub(packet.current_goal),
                json_path=path,
                standing=state_of(profile, row, packet, now),
                received_by=row.received_by if row else None,
                project=scrub(packet.repo.path or (row.project if row and not row.chat else "")) or None,
            )
        )
    return PacketList(tuple(packets), tuple(problems))


def waiting_place(profile: Profile[Settings], packet_id: str) -> str:
    """The folder in which a new terminal session would get the packet."""
    row = PacketIndex(profile.store).by_id(packet_id)
    return row.project if row else ""


def packets_here(profile: Profile[Settings], caller: Caller, search: PacketSearch) -> list[Path]:
    """Those of this chat, or of the terminal in this project, the newest first."""
    project = str(project_root(search.folder))
    elsewhere = {
        Path(row.path)
        for row in PacketIndex(profile.store).visible(caller)
        if row.chat != caller.chat or (not row.chat and row.project != project)
    }
    return [path for path in _unnamed_choices(profile, caller, search) if path not in elsewhere]


def find_packet(profile: Profile[Settings], caller: Caller, search: PacketSearch, name: str) -> Path:
    """`name` is a path or an id. With none, it is the newest, but in a terminal never a chat's."""
    if not name:
        paths = _unnamed_choices(profile, caller, search)
        if not paths:
            raise UserError(
                f"There is no packet here yet. Run `{search.prefix} create`, give a packet's path, "
                f"or find an earlier session with `{search.prefix} resume --about WORDS`."
            )
        return paths[0]
    index = PacketIndex(profile.store)
    path = _path_named(index, name, search.cwd)
    # The same answer whether or not it exists, so that no one learns of another's packet.
    if not caller.is_owner and str(path) not in {row.path for row in index.visible(caller)}:
        raise UserError(f"You made no such packet in this chat. `{search.prefix} list` shows yours.")
    if not path.exists():
        raise UserError(f"{name!r} is no packet's path or id. `{search.prefix} list` shows the packets.")
    return path


def _path_named(index: PacketIndex, name: str, cwd: Path) -> Path:
    path = json_path(typed_path(name, cwd))
    if path.exists():
        return path
    if row := index.by_id(name):
        return Path(row.path)
    as_listed = cwd / FOLDER / path.name
    return as_listed if as_listed.exists() else path


def _unnamed_choices(profile: Profile[Settings], caller: Caller, search: PacketSearch) -> list[Path]:
    """Someone else may have written a chat's packet, and the terminal's agent would follow it."""
    index = PacketIndex(profile.store)
    from_chats = index.made_in_chats() if caller.is_owner else set()
    passed_over = from_chats | index.withdrawn()
    return [path for path in _newest_first(profile, caller, search) if path.resolve() not in passed_over]


def _newest_first(profile: Profile[Settings], caller: Caller, search: PacketSearch) -> list[Path]:
    """In a chat, the caller's own. In a terminal, this project's, or all if it has none."""
    visible = PacketIndex(profile.store).visible(caller)
    rows = [row for row in visible if not is_resumed(row) and Path(row.path).is_file()]
    times = {Path(row.path): row.created_at for row in rows}
    if caller.is_owner:
        require_folder(search.project)
        folder = search.folder
        root = project_root(folder)
        here = {Path(row.path) for row in rows if row.project == str(root) and not row.chat}
        here.update(packets_in(folder), packets_in(root))
        if here or search.project or (root / ".git").exists():
            times = {path: times.get(path) or time_in_name(path) for path in here}
    return sorted(times, key=lambda path: (times[path], len(path.name), path.name), reverse=True)
