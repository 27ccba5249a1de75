"""Packets as files."""

import json
import os
import re
from collections.abc import Mapping
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from hermes_common import git
from hermes_common.errors import UserError
from hermes_common.files import MEGABYTE, owner_only, private_folder, read_limited, write_atomically

from . import Packet

PACKET_MEGABYTES = 16
FOLDER = Path(".hermes", "handoffs")

# What every version has, with the type of each value.
_SHAPE: Mapping[str, Any] = {
    **dict.fromkeys(("schema_version", "created_at"), object),
    **dict.fromkeys(("source", "current_goal", "resume_prompt"), str),
    "repo": {
        "path": str,
        "git_available": object,
        "branch": object,
        "head": object,
        "status_short": str,
        "changed_files": list,
    },
    "task_state": {
        **dict.fromkeys(("completed_work", "known_blockers", "do_not_touch"), list),
        **dict.fromkeys(("in_progress", "next_recommended_task"), str),
    },
    "verification": dict.fromkeys(("verified_gates", "failing_gates", "not_run_gates"), list),
    "safety": dict.fromkeys(("redaction_count", "blocked", "blocked_reason"), object),
}


def write_packet(folder: Path, packet: Packet, markdown: str, now: datetime) -> tuple[Path, Path]:
    """The Markdown and JSON paths. The JSON appears last and whole, so a kill leaves no half packet."""
    data = (json.dumps(packet, indent=2, ensure_ascii=False) + "\n").encode("utf-8", "replace")
    if len(data) > PACKET_MEGABYTES * MEGABYTE:
        raise UserError(f"The packet would be over the limit of {PACKET_MEGABYTES} MB. Use --no-session.")
    _prepare_folder(folder)
    for attempt in count(1):
        path = folder / f"{now:%Y%m%d-%H%M%S}{f'-{attempt}' if attempt > 1 else ''}-handoff.json"
        page, draft = path.with_suffix(".md"), path.with_name(f".{path.name}.tmp")
        try:
            stream = open(draft, "xb", opener=owner_only)  # noqa: SIM115 - holding the draft reserves the name
        except FileExistsError:
            continue
        try:
            with stream:
                free = not (os.path.lexists(path) or os.path.lexists(page))
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
            if free:
                write_atomically(page, markdown)
                draft.replace(path)
                break
        except BaseException:
            draft.unlink(missing_ok=True)
            raise
        draft.unlink()
    return page, path


def read_packet(path: Path) -> Packet:
    path = json_path(path)
    data = read_limited(path, PACKET_MEGABYTES, "packet")
    advice = "Use another packet, or create a new one."
    try:
        packet = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} is damaged: it is not valid JSON ({error}). {advice}") from error
    fault = _fault(packet, _SHAPE, "the packet")
    if not fault and packet["source"].strip() != "hermes-handoff":
        fault = "its source is not hermes-handoff"
    if not fault and not (packet["current_goal"].strip() and packet["resume_prompt"].strip()):
        fault = "its goal or its prompt is blank"
    if fault:
        raise UserError(f"{path} is not a handoff packet: {fault}. {advice}")
    return dict(packet)


def json_path(path: Path) -> Path:
    return path.with_suffix(".json") if path.suffix.lower() == ".md" else path


def packets_in(project: Path) -> list[Path]:
    return list((project / FOLDER).glob("*-handoff.json"))


def _fault(value: object, shape: Any, name: str) -> str:
    if not isinstance(shape, Mapping):
        return "" if isinstance(value, shape) else f"{name} has the wrong type"
    if not isinstance(value, dict):
        return f"{name} is not an object"
    faults = (_fault(value[k], inner, k) if k in value else f"{name} lacks {k}" for k, inner in shape.items())
    return next(filter(None, faults), "")


def _prepare_folder(folder: Path) -> None:
    """Keep `git status` clean: in a folder of ours by ignoring it all, and elsewhere only our files."""
    ours = not folder.exists() or folder.parts[-2:] == FOLDER.parts
    private_folder(folder)
    if ours and not (folder / ".gitignore").exists():
        write_atomically(folder / ".gitignore", "*\n")
    elif not ours and (root := git.find_root(folder)):
        try:
            git.run(folder, "check-ignore", "0-handoff.json")
        except git.GitError:  # its way of saying that the file is not ignored
            _exclude(root, folder)


def _exclude(root: Path, folder: Path) -> None:
    try:
        exclude = root / git.run(root, "rev-parse", "--git-path", "info/exclude").strip()
    except git.GitError:
        return
    place = re.sub(r"[*?\[\\]", r"\\\g<0>", folder.relative_to(root).as_posix() + "/").removeprefix("./")
    exclude.parent.mkdir(exist_ok=True)
    with exclude.open("a", encoding="utf-8") as stream:
        stream.write(f"\n/{place}[0-9]*-handoff.json\n/{place}[0-9]*-handoff.md\n")
