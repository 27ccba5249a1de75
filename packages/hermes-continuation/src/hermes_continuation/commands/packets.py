"""`show` and `list`."""

from dataclasses import dataclass
from datetime import datetime, tzinfo
from pathlib import PurePath
from typing import TYPE_CHECKING

from hermes_common.base.clock import stamp
from hermes_common.base.text import join_lines, table
from hermes_common.commands.command import Invocation, Place, Result, command
from hermes_common.commands.options import argument, free_text

from ..settings import Settings
from .options import locale_option, optional_path, phrases_for, repo_option

if TYPE_CHECKING:
    from ..api.packets import ListedPacket, PacketSearch
    from ..packet.drift import Drift
    from ..phrases import ListingPhrases
    from ..storage.packet_index import PacketState

_PACKET_HELP = "Its .json or .md file, or its id. Default: the newest."
_GOAL_CHARS = 50
_PROJECT_CHARS = 24


@dataclass(frozen=True, kw_only=True)
class ShowOptions:
    packet: str = free_text(_PACKET_HELP, value="PACKET")
    repo: str = repo_option()
    locale: str = locale_option()


@dataclass(frozen=True, kw_only=True)
class ListOptions:
    count: int = argument(20, "How many to show.", value="N")
    repo: str = repo_option()
    locale: str = locale_option()


def show(call: Invocation[Settings], options: ShowOptions) -> Result:
    """Print a whole packet. A chat shows its prompt."""
    from ..api.packets import show_packet

    shown = show_packet(call.profile, call.caller, packet_search(call.place, options.repo), options.packet)
    text = shown.prompt if call.place.in_chat else shown.markdown
    return Result(shown.as_stored, text.rstrip(), warnings=changes_since(call, shown.drift, options.locale))


def listing(call: Invocation[Settings], options: ListOptions) -> Result:
    """List packets, newest first."""
    from ..api.packets import list_packets

    say = phrases_for(call, options.locale).listing
    found = list_packets(call.profile, call.caller, packet_search(call.place, options.repo), options.count)
    data = {"success": True, "packets": found.packets}
    if not found.packets:
        return Result(data, lead=say.empty.format(prefix=call.place.prefix), warnings=found.problems)
    if call.place.in_chat:
        entries = [_entry(packet, say, call.zone) for packet in found.packets]
        return Result(data, "\n\n".join(entries), warnings=found.problems)
    rows = [_row(packet, say, call.zone) for packet in found.packets]
    return Result(data, table([say.heading.split("|"), *rows]), warnings=found.problems)


def packet_search(place: Place, repo: str) -> "PacketSearch":
    from ..api.packets import PacketSearch

    return PacketSearch(cwd=place.cwd, project=optional_path(repo, place), prefix=place.prefix)


def changes_since(call: Invocation[Settings], drift: "Drift", locale: str) -> list[str]:
    from ..wording import drift_sentences

    return [] if drift.is_empty else drift_sentences(drift, phrases_for(call, locale))


def _row(packet: "ListedPacket", say: "ListingPhrases", zone: tzinfo | None) -> list[str]:
    from hermes_common.base.excerpt import opening

    return [
        _when(packet.created_at, zone),
        _name(packet),
        _standing(packet, say),
        _project(packet) or "-",
        opening(packet.goal, _GOAL_CHARS),
    ]


def _entry(packet: "ListedPacket", say: "ListingPhrases", zone: tzinfo | None) -> str:
    """Short lines, for a phone."""
    from .glance import opening_words

    return join_lines(
        f"{_when(packet.created_at, zone)}  {_name(packet)}",
        opening_words(packet.goal, _GOAL_CHARS),
        _project(packet),
        _standing(packet, say),
    )


def _name(packet: "ListedPacket") -> str:
    return packet.id or packet.json_path.name


def _project(packet: "ListedPacket") -> str:
    from hermes_common.base.excerpt import opening

    return opening(PurePath(packet.project or "").name, _PROJECT_CHARS)


def _standing(packet: "ListedPacket", say: "ListingPhrases") -> str:
    states: dict[PacketState, str] = {
        "waiting": say.waiting,
        "assigned": say.assigned,
        "received": say.received,
        "replaced": say.replaced,
        "withdrawn": say.withdrawn,
        "expired": say.expired,
        "auto_resume_off": say.auto_resume_off,
        "edited": say.edited,
        "file_only": say.file_only,
    }
    return states[packet.standing].format(session=packet.received_by)


def _when(created_at: str, zone: tzinfo | None) -> str:
    try:
        return stamp(datetime.fromisoformat(created_at).timestamp(), zone)
    except (ValueError, OverflowError, OSError):
        return created_at[: len("YYYY-MM-DD HH:MM")]


SHOW = command("show", show, ShowOptions, examples=("show",))
LIST = command("list", listing, ListOptions, examples=("list",))
