"""`resume`."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from hermes_common.base.clock import zoned_stamp
from hermes_common.base.records import JsonObject
from hermes_common.base.text import join_lines, quoted
from hermes_common.commands.command import Invocation, NeedsModel, Result, command
from hermes_common.commands.options import free_text, option

from ..settings import Settings
from .options import locale_option, phrases_for, repo_option
from .packets import changes_since, packet_search

if TYPE_CHECKING:
    from ..api.packets import ResumedPacket
    from ..api.resume import Resumption
    from ..api.search import Candidate, Candidates

_TITLE_CHARS = 60


@dataclass(frozen=True, kw_only=True)
class ResumeOptions:
    packet: str = free_text(
        "Its .json or .md file, or its id. In a chat, also a few words of a session. Default: the newest.",
        value="PACKET",
        tool_name="handoff_json",
    )
    about: str = option(
        "", "A few words of an earlier session, or its id.", value="WORDS", has_spaces=True, tool_name="about"
    )
    agent: str = option(
        "",
        "Take this project's sessions of claude, codex or pi.",
        value="NAME",
        terminal_only=True,
        tool_name="agent",
    )
    markdown: bool = option(False, "Print the prompt under a heading.", tool_name="markdown")
    repo: str = repo_option()
    locale: str = locale_option()


def resume(call: Invocation[Settings], options: ResumeOptions) -> Result:
    """Come back to earlier work, and say what has changed since. A terminal prints a packet's prompt."""
    from ..api.packets import find_packet, open_packet

    place = call.place
    search = packet_search(place, options.repo)
    if not (place.in_chat or options.about or options.agent):
        path = find_packet(call.profile, call.caller, search, options.packet)
        return _prompt(call, open_packet(path, as_stored=True), options)
    if place.model is None:
        raise NeedsModel
    from ..api.resume import Resumption, Wanted, resume_work

    wanted = Wanted(packet=options.packet, words=options.about, agent=options.agent)
    found = resume_work(call.profile, call.caller, search, wanted, place.model)
    if not isinstance(found, Resumption):
        return _candidates(call, found, options.locale)
    result = _with_other_session(call, found, _prompt(call, found.resumed, options), options.locale)
    if place.by_agent or not place.in_chat:
        return result
    from ..api.hand_over import hand_over

    hand_over(call.profile, call.caller, found.resumed.path)
    return result if options.markdown else _brief(call, found.resumed, result, options.locale)


def _prompt(call: Invocation[Settings], resumed: "ResumedPacket", options: ResumeOptions) -> Result:
    changes = changes_since(call, resumed.drift, options.locale)
    output = f"## Resume Prompt\n\n{resumed.prompt}" if options.markdown else resumed.prompt
    data = {
        "success": True,
        "resume_prompt": resumed.prompt,
        "output": output,
        "json_path": resumed.path,
        "drift": changes,
    }
    warnings = list(changes)
    if resumed.left_at:
        data["last_active"] = zoned_stamp(resumed.left_at, call.zone)
        if resumed.packet.summary.status == "failed":
            no_summary = phrases_for(call, options.locale).create.no_summary
            warnings.append(no_summary.format(reason=resumed.packet.summary.reason))
    return Result(data, output, warnings=warnings, final_newline=False)


def _with_other_session(
    call: Invocation[Settings], found: "Resumption", result: Result, locale: str
) -> Result:
    """Names the session that the user may rather have meant."""
    other = found.went_on_in or found.fuller
    if other is None:
        return result
    say = phrases_for(call, locale).resume
    phrase = say.went_on if found.went_on_in else say.fuller
    fact = phrase.format(session=other.id, title=quoted(other.title), time=zoned_stamp(other.at, call.zone))
    note = f"{fact} Call again with that id as `about`, unless the user means this very session."
    data = {"other_session": {**_as_json(call, other), "note": note}, **result.data}
    if call.place.by_agent:
        return replace(result, data=data)
    how = say.get_it.format(command=_command(call, other.id))
    return replace(result, data=data, warnings=[f"{fact} {how}", *result.warnings])


def _brief(call: Invocation[Settings], resumed: "ResumedPacket", result: Result, locale: str) -> Result:
    from hermes_common.base.excerpt import opening

    from .glance import glance

    phrases = phrases_for(call, locale)
    lines = glance(
        resumed.packet,
        phrases.glance,
        rules_command=f"{call.place.prefix} rules",
        passes_outdated=resumed.drift.outdates_passes,
    )
    if session := resumed.packet.session:
        about = opening(session.title or "-", _TITLE_CHARS)
        lines.insert(0, phrases.create.source.format(session=session.id, about=about).removesuffix(": -"))
    changes = changes_since(call, resumed.drift, locale)
    return replace(
        result,
        text=join_lines(*lines, *changes),
        lead=phrases.resume.handed_over,
        warnings=[warning for warning in result.warnings if warning not in changes],
    )


def _candidates(call: Invocation[Settings], found: "Candidates", locale: str) -> Result:
    say = phrases_for(call, locale).resume
    items = [_as_json(call, item) for item in found.items]
    lead = say.several if found.matched else say.no_match
    data = {
        "success": False,
        "error": f"{lead} Call again with the id of the one that the user means as `about`, or ask them.",
        "candidates": items,
    }
    rows = [f"{item.id}  {zoned_stamp(item.at, call.zone)}  {quoted(item.title)}" for item in found.items]
    how = say.choose.format(command=_command(call, "ID"))
    return Result(data, join_lines(*rows), lead=f"{lead} {how}", exit_code=2)


def _as_json(call: Invocation[Settings], item: "Candidate") -> JsonObject:
    return {"id": item.id, "title": item.title, "last_active": zoned_stamp(item.at, call.zone)}


def _command(call: Invocation[Settings], session_id: str) -> str:
    flag = "" if call.place.in_chat else " --about"
    return f"{call.place.prefix} resume{flag} {session_id}"


RESUME = command(
    "resume",
    resume,
    ResumeOptions,
    examples=(
        "resume",
        "resume --about invoice",
        "resume .hermes/handoffs/20260514-222212-handoff.json",
    ),
)
