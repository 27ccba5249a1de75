"""`create`."""

import os
from datetime import UTC, datetime

from hermes_common.commands.table import Call, Result
from hermes_common.errors import UserError, describe
from hermes_common.llm import ModelError
from hermes_common.text import clip, one_line

from ..evidence.record import Record
from ..evidence.summary import Summary, read_summary, summary_prompt
from ..messages import line
from ..packet.build import build_packet, carried
from ..packet.disk import write_packet
from ..packet.drift import fingerprints
from ..packet.index import Index
from ..packet.markdown import to_markdown
from ..packet.typed import Typed
from ..settings import Settings
from ..sources import project_key
from .gather import default_folder, gather, language_of, path_from


def create(call: Call[Settings]) -> Result:
    args, profile, typed = call.args, call.profile, Typed.from_arguments(call.args)
    language = language_of(call)
    if typed.holds_private_key:
        raise UserError(
            "The typed values hold a private key, so nothing was written. Take it out and try again."
        )
    if args.goal is not None and not typed.goal:
        raise UserError("The goal is empty. Type one, or leave --goal out to use the session's.")
    found = gather(call, documents=args.auto_task_state and not args.no_auto_task_state)
    if not typed.goal and not (found.record and found.record.goals):
        raise UserError(_no_goal(call, found.record))
    summary, now = _summary(call, found.record), datetime.now(UTC)
    packet = build_packet(typed, found, summary, packet_id=os.urandom(6).hex(), now=now, zone=profile.zone)
    packet["fingerprints"] = fingerprints(packet) if found.project else {}
    folder = path_from(call, args.output_dir) if args.output_dir else default_folder(call, found.project)
    page, path = write_packet(folder, packet, to_markdown(packet), now)
    warnings = [line("create.no_summary", reason=summary.reason).text(language)] * (
        summary.status == "failed"
    )
    automatic = profile.settings.auto_resume
    try:
        # A terminal's next session starts where this one did, wherever the work was done.
        place = project_key(call.place.cwd if call.place.in_chat else found.project or call.place.cwd)
        Index(profile.store).add(packet, path, call.caller, place, carried(packet), now.timestamp())
    except (UserError, OSError) as error:
        automatic = False
        warnings.append(line("create.not_listed", reason=describe(error)).text(language))
    if packet["session"] and not (args.session or args.json or call.place.in_chat or getattr(args, "from")):
        goal = clip(one_line(packet["current_goal"]), 60)
        call.place.progress(line("create.source", session=packet["session"]["id"], goal=goal).text(language))
    data = {
        "success": True,
        "markdown_path": str(page),
        "json_path": str(path),
        "resume_prompt": packet["resume_prompt"],
        "redaction_count": packet["safety"]["redaction_count"],
    }
    lead = (
        line("create.automatic" if automatic else "create.manual").text(language)
        if call.place.in_chat
        else ""
    )
    return Result(data, f"markdown: {page}\njson: {path}", lead, warnings)


def _no_goal(call: Call[Settings], record: Record | None) -> str:
    if record:
        return (
            "That conversation has no request yet, so there is nothing to hand off. Type a goal with --goal."
        )
    if call.args.no_session:
        return "With --no-session there is no goal. Type one with --goal."
    if call.place.in_chat:
        return (
            "This session is empty, or Hermes doesn't say which it is. Add --session ID, or type a goal "
            "with --goal."
        )
    return (
        "No Hermes session has worked in this project. Use --session ID or --from FILE, or type a goal with "
        "--goal."
    )


def _summary(call: Call[Settings], record: Record | None) -> Summary:
    if call.args.no_model or call.place.model is None or record is None or not record.goals:
        return Summary()
    try:
        reply = call.place.model.complete(
            summary_prompt(record), max_tokens=2000, timeout=call.profile.settings.timeout
        )
        return read_summary(reply, record)
    except ModelError as error:
        return Summary("failed", str(error))
