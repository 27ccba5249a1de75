"""`create`."""

import shlex
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from hermes_common.base.errors import UserError
from hermes_common.base.text import join_lines
from hermes_common.commands.command import Invocation, NeedsModel, Place, Result, command
from hermes_common.commands.options import option, prose, prose_option

from ..settings import Settings
from .options import (
    EvidenceOptions,
    locale_option,
    no_model_option,
    optional_path,
    phrases_for,
    source_flags,
    stripped,
)

if TYPE_CHECKING:
    from ..api.create import CreatedPacket
    from ..packet.inputs import StatedValues
    from ..phrases import CreatePhrases


@dataclass(frozen=True, kw_only=True)
class CreateOptions(EvidenceOptions):
    locale: str = locale_option()  # the tool has none
    completed: tuple[str, ...] = prose_option((), "Work that is done.", tool_name="completed")
    blocker: tuple[str, ...] = prose_option((), "A known blocker.", tool_name="known_issues")
    do_not_touch: tuple[str, ...] = prose_option((), "Something to leave alone.", tool_name="do_not_touch")
    output_dir: str = option(
        "",
        "Where to write. Default: .hermes/handoffs in the project.",
        value="DIR",
        has_spaces=True,
        tool_name="output_dir",
    )
    no_model: bool = no_model_option()
    focus: str = prose(
        "Your own words, to steer the brief and travel in it. They need no quotes.", value="FOCUS"
    )

    def stated(self, place: Place) -> "StatedValues":
        return replace(
            super().stated(place),
            completed=stripped(self.completed),
            blockers=stripped(self.blocker),
            do_not_touch=stripped(self.do_not_touch),
            focus="" if place.by_agent else self.focus.strip(),
        )


def create(call: Invocation[Settings], options: CreateOptions) -> Result:
    """Write a handoff packet. After /new, the next session has it."""
    from ..api.create import create_packet
    from .glance import glance
    from .origin import about, report_origin

    place = call.place
    stated = options.stated(place)
    phrases = phrases_for(call, options.locale)
    say = phrases.create
    if options.goal is not None and not stated.goal:
        raise UserError("The goal is empty. Type one, or leave --goal out to use the session's.")
    all_typed = options.no_session or (stated.goal and stated.next_task)
    if place.model is None and not (options.no_model or all_typed):
        raise NeedsModel
    created = create_packet(
        call.profile,
        call.caller,
        options.scope(place, documents_by_default=False),
        stated,
        model=None if options.no_model else place.model,
        folder=optional_path(options.output_dir, place),
    )
    packet = created.packet
    origin_warnings = report_origin(created.origin, packet.repo, place, phrases.origin)
    is_named = options.session or options.from_ or options.repo
    flags = source_flags(packet.session_id, options.from_) if is_named else ""
    brief = glance(packet, phrases.glance, rules_command=f"{place.prefix} rules{flags}")
    conversation = created.origin.conversation
    if conversation and created.origin.is_earlier:
        taken = say.earlier.format(session=packet.session_id, about=about(conversation))
        if call.wants_json:
            origin_warnings.append(taken)
        else:
            brief.insert(0, taken)
    next_step = _next_step(call, created, say)
    if not (place.in_chat or call.wants_json):
        if conversation and not (options.session or options.from_):
            place.progress(say.source.format(session=packet.session_id, about=about(conversation)))
        for line in (*brief, next_step):
            place.progress(line)
    paths = f"markdown: {created.markdown_path}\njson: {created.json_path}"
    return Result(
        data={
            "success": True,
            "markdown_path": created.markdown_path,
            "json_path": created.json_path,
            "resume_prompt": packet.resume_prompt,
            "redaction_count": packet.safety.redaction_count,
        },
        text=join_lines(*brief) if place.in_chat else paths,
        lead=join_lines(say.created, next_step) if place.in_chat else "",
        warnings=[*origin_warnings, *_warnings(created, say)],
    )


def _next_step(call: Invocation[Settings], created: "CreatedPacket", say: "CreatePhrases") -> str:
    from ..api.packets import waiting_place
    from ..api.switches import resumes_unasked

    is_sent = not created.index_problem and resumes_unasked(call.profile, call.caller.chat)
    if call.place.in_chat or not call.caller.is_owner:
        return say.automatic if is_sent else say.manual
    if is_sent and call.profile.enabled:
        return say.in_project.format(project=waiting_place(call.profile, created.packet.packet_id))
    return say.by_hand.format(command=f"{call.place.prefix} resume {shlex.quote(str(created.json_path))}")


def _warnings(created: "CreatedPacket", say: "CreatePhrases") -> list[str]:
    warnings = []
    if created.packet.summary.status == "failed":
        warnings.append(say.no_summary.format(reason=created.packet.summary.reason))
    if created.index_problem:
        warnings.append(say.not_listed.format(reason=created.index_problem))
    return warnings


CREATE = command(
    "create",
    create,
    CreateOptions,
    examples=(
        "create",
        "create focus on the xsd, forget csv",
        "create --from claude",
        'create --goal "Ship the importer" --next "Run the migration"',
    ),
)
