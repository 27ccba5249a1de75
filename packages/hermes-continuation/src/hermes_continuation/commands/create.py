"""`create`."""

from dataclasses import dataclass, replace

from hermes_common.base.errors import UserError
from hermes_common.base.excerpt import opening
from hermes_common.commands.command import Invocation, Place, Result, command
from hermes_common.commands.options import option

from ..api.create import CreatedPacket, create_packet
from ..packet.inputs import StatedValues
from ..phrases import CreatePhrases
from ..settings import Settings
from .options import EvidenceOptions, locale_option, optional_path, phrases_for, stripped
from .origin import report_origin

_GOAL_CHARS = 60


@dataclass(frozen=True, kw_only=True)
class CreateOptions(EvidenceOptions):
    locale: str = locale_option()  # the tool has none
    completed: tuple[str, ...] = option((), "Work that is done.", tool_name="completed")
    blocker: tuple[str, ...] = option((), "A known blocker.", tool_name="known_issues")
    do_not_touch: tuple[str, ...] = option((), "Something to leave alone.", tool_name="do_not_touch")
    output_dir: str = option(
        "", "Where to write. Default: .hermes/handoffs in the project.", value="DIR", tool_name="output_dir"
    )
    no_model: bool = option(False, "Don't ask the model for decisions and dead ends.")

    def stated(self, place: Place) -> StatedValues:
        return replace(
            super().stated(place),
            completed=stripped(self.completed),
            blockers=stripped(self.blocker),
            do_not_touch=stripped(self.do_not_touch),
        )


def create(call: Invocation[Settings], options: CreateOptions) -> Result:
    """Write a handoff packet. After /new, the next session has it."""
    place = call.place
    stated = options.stated(place)
    phrases = phrases_for(call, options.locale)
    say = phrases.create
    if options.goal is not None and not stated.goal:
        raise UserError("The goal is empty. Type one, or leave --goal out to use the session's.")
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
    session_was_guessed = packet.session and not (options.session or options.from_ or place.in_chat)
    if session_was_guessed and not call.wants_json:
        place.progress(
            say.source.format(session=packet.session_id, goal=opening(packet.current_goal, _GOAL_CHARS))
        )
    automatic = call.profile.settings.auto_resume and not created.index_problem
    next_step = say.automatic if automatic else say.manual
    return Result(
        data={
            "success": True,
            "markdown_path": created.markdown_path,
            "json_path": created.json_path,
            "resume_prompt": packet.resume_prompt,
            "redaction_count": packet.safety.redaction_count,
        },
        text=f"markdown: {created.markdown_path}\njson: {created.json_path}",
        lead=next_step if place.in_chat else "",
        warnings=[*origin_warnings, *_warnings(created, say)],
    )


def _warnings(created: CreatedPacket, say: CreatePhrases) -> list[str]:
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
        "create --from claude",
        'create --goal "Ship the importer" --next "Run the migration"',
    ),
)
