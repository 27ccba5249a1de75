"""`resume`, `show` and `list`."""

import time
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path

from hermes_common.clock import stamp
from hermes_common.commands.table import Call, Result
from hermes_common.errors import UserError
from hermes_common.redact import scrub
from hermes_common.text import clip, one_line, table

from ..messages import line
from ..packet import Packet
from ..packet.disk import FOLDER, json_path, packets_in, read_packet
from ..packet.drift import drift
from ..packet.index import Index
from ..packet.markdown import to_markdown
from ..settings import Settings
from ..sources import project_key
from .gather import given_project, language_of, path_from


def resume(call: Call[Settings]) -> Result:
    path, packet = _chosen(call)
    prompt, changes = (
        scrub(packet["resume_prompt"]),
        [change.text(language_of(call)) for change in drift(packet)],
    )
    output = f"## Resume Prompt\n\n{prompt}" if call.args.markdown else prompt
    data = {
        "success": True,
        "resume_prompt": prompt,
        "output": output,
        "json_path": str(path),
        "drift": changes,
    }
    return Result(data, output, warnings=changes, final_newline=False)


def show(call: Call[Settings]) -> Result:
    path, packet = _chosen(call)
    try:
        page = scrub(to_markdown(packet)).rstrip()
    except (TypeError, LookupError, AttributeError) as error:
        raise UserError(
            f"{path} has a damaged section. `{call.place.prefix} resume` still prints its prompt."
        ) from error
    return Result(packet, page, warnings=[change.text(language_of(call)) for change in drift(packet)])


def listing(call: Call[Settings]) -> Result:
    language, rows, lines, warnings = language_of(call), [], [], []
    known = {listed.id: listed for listed in Index(call.profile.store).visible(call.caller)}
    for path in islice(_newest_first(call), call.args.count):
        try:
            packet = read_packet(path)
        except UserError as error:
            warnings.append(str(error))
            continue
        listed, goal = known.get(str(packet.get("packet_id"))), scrub(packet["current_goal"])
        state, created = listed.delivery(time.time()) if listed else "stored", str(packet["created_at"])
        rows.append(
            {
                "id": listed and listed.id,
                "created_at": created,
                "state": state,
                "goal": goal,
                "json_path": str(path),
            }
        )
        shown_state = line(f"list.{state}").text(language)
        lines.append(
            (_when(call, created), listed.id if listed else path.name, shown_state, clip(one_line(goal), 50))
        )
    heading = line("list.heading").text(language).split("|")
    empty = line("list.empty", prefix=call.place.prefix).text(language)
    return Result(
        {"success": True, "packets": rows},
        table([heading, *lines]) if rows else "",
        "" if rows else empty,
        warnings,
    )


def _chosen(call: Call[Settings]) -> tuple[Path, Packet]:
    text, index = call.args.packet, Index(call.profile.store)
    if not text:
        path = next(_newest_first(call), None)
        if path is None:
            raise UserError(
                f"There is no packet here yet. Run `{call.place.prefix} create`, or give a packet's path."
            )
        return path, read_packet(path)
    path = json_path(path_from(call, text))
    if not path.exists() and (listed := index.by_id(text)):
        path = Path(listed.path)
    elif not path.exists() and (call.place.cwd / FOLDER / path.name).exists():  # a name from `list`
        path = call.place.cwd / FOLDER / path.name
    # The same answer whether or not it exists, so that no one learns of another's packet.
    if not call.caller.is_owner and str(path) not in {listed.path for listed in index.visible(call.caller)}:
        raise UserError(f"You made no such packet in this chat. `{call.place.prefix} list` shows yours.")
    if not path.exists():
        raise UserError(f"{text!r} is no packet's path or id. `{call.place.prefix} list` shows the packets.")
    return path, read_packet(path)


def _newest_first(call: Call[Settings]) -> Iterator[Path]:
    """In a chat, the caller's own. In a terminal, this project's, or all if it has none."""
    listed = [p for p in Index(call.profile.store).visible(call.caller) if Path(p.path).is_file()]
    times = {Path(p.path): p.created_at for p in listed}
    if call.caller.is_owner:
        folder = given_project(call) or call.place.cwd.resolve()
        here = {Path(p.path) for p in listed if p.project == project_key(folder) and not p.chat}
        here |= {*packets_in(folder), *packets_in(Path(project_key(folder)))}
        if here or call.args.repo or (Path(project_key(folder)) / ".git").exists():
            times = {path: times.get(path) or _named_time(path) for path in here}
    return iter(sorted(times, key=lambda path: (times[path], len(path.name), path.name), reverse=True))


def _named_time(path: Path) -> float:
    """A clone or a copy changes a file's own time, so its name is the better guide."""
    try:
        return datetime.strptime(path.name[:15] + "+0000", "%Y%m%d-%H%M%S%z").timestamp()
    except ValueError:
        return 0


def _when(call: Call[Settings], created_at: str) -> str:
    try:
        return stamp(datetime.fromisoformat(created_at).timestamp(), call.profile.zone)
    except (ValueError, OverflowError, OSError):
        return created_at[:16]
