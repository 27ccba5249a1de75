"""`rules`, `rules add` and `rules drop`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from hermes_common.base.errors import UserError
from hermes_common.base.records import JsonObject, to_json
from hermes_common.base.text import join_lines, one_line, quoted
from hermes_common.base.typed_values import whole_number
from hermes_common.commands.command import Invocation, NeedsModel, Place, Result, command
from hermes_common.commands.options import argument, prose

from ..settings import Settings
from .options import from_option, locale_option, no_model_option, phrases_for, session_option, source_flags

if TYPE_CHECKING:
    from ..api.corrections import RuleList
    from ..api.scope import HandoffScope
    from ..brief.finding import Finding, FindingStatus
    from ..phrases import Phrases, RulesPhrases

_RULE_CHARS = 700
_ENDING_CHARS = 200


@dataclass(frozen=True, kw_only=True)
class RulesOptions:
    action: str = argument("", "With neither, list the rules.", value="add|drop")
    text: str = prose("The rule to add, which needs no quotes, or the number to drop.", value="TEXT|N")
    session: str = session_option()
    from_: str = from_option()
    no_model: bool = no_model_option()
    locale: str = locale_option()

    def scope(self, place: Place) -> "HandoffScope":
        from ..api.scope import HandoffScope

        return HandoffScope(
            cwd=place.cwd, in_chat=place.in_chat, session_id=self.session, transcript=self.from_
        )


def rules(call: Invocation[Settings], options: RulesOptions) -> Result:
    """List this conversation's rules, or add or drop one."""
    phrases = phrases_for(call, options.locale)
    action = options.action.lower()
    if action in ("add", "drop"):
        return _change(call, options, phrases, adding=action == "add")
    if action or options.text:
        raise UserError("After `rules` comes nothing, `add TEXT` or `drop N`.")
    return _listing(call, options, phrases)


def _listing(call: Invocation[Settings], options: RulesOptions, phrases: "Phrases") -> Result:
    from ..api.rules import list_rules, remember_numbers

    place = call.place
    say = phrases.rules
    model = None if options.no_model else place.model
    listed = list_rules(call.profile, call.caller, options.scope(place), model)
    if listed.unread and model is None and not (options.no_model or listed.of_packet):
        raise NeedsModel
    remember_numbers(call.profile, call.caller, listed)
    lines = [
        say.of_packet if listed.of_packet else say.of_session.format(session=one_line(listed.session_id))
    ]
    lines += _section(listed, "in_force", say.in_force, phrases) or [say.none_in_force]
    if listed.unread:
        lines.append(phrases.glance.unread.format(count=listed.unread))
    lines += _section(listed, "possible", say.possible, phrases)
    lines += _section(listed, "ended", say.ended, phrases)
    flags = source_flags(listed.session_id, options.from_) if options.session or options.from_ else ""
    lines.append(
        say.how.format(
            add=f"{place.prefix} rules add TEXT{flags}", drop=f"{place.prefix} rules drop N{flags}"
        )
    )
    data = {
        "success": True,
        "session_id": listed.session_id,
        "rules": [_as_json(number, rule) for number, rule in enumerate(listed.rules, 1)],
        "unread_messages": listed.unread,
    }
    warnings = [say.not_read.format(reason=listed.problem)] if listed.problem else []
    return Result(data, join_lines(*lines), warnings=warnings)


def _change(call: Invocation[Settings], options: RulesOptions, phrases: "Phrases", *, adding: bool) -> Result:
    from ..api.rules import add_rule, drop_rule, list_rules
    from .glance import rule_words

    say = phrases.rules
    if call.place.by_agent:
        raise UserError(
            "Only a person can add or drop a rule. Ask the user to type "
            f"`/{call.plugin.info.slash} rules add TEXT` or `rules drop N`."
        )
    scope = options.scope(call.place)
    listed = list_rules(call.profile, call.caller, scope)
    if adding:
        done = add_rule(call.profile, call.caller, scope, listed, options.text)
    else:
        done = drop_rule(call.profile, call.caller, listed, _number(options.text))
    lead = (say.added if adding else say.dropped).format(number=done.number)
    data = {
        "success": True,
        "session_id": listed.session_id,
        "rule": _as_json(done.number, done.rule),
        "packets_changed": done.packets_changed,
    }
    return Result(
        data,
        text=rule_words(done.rule, phrases.glance, _RULE_CHARS),
        lead=join_lines(lead, say.packet_changed if done.packets_changed else ""),
    )


def _number(text: str) -> int:
    try:
        return whole_number(text)
    except ValueError as error:
        raise UserError("Type one rule's number after `rules drop`. `rules` lists them.") from error


def _as_json(number: int, rule: "Finding") -> JsonObject:
    return {"number": number, **to_json(rule)}


def _section(listed: "RuleList", status: "FindingStatus", heading: str, phrases: "Phrases") -> list[str]:
    from .glance import rule_words

    lines = []
    for number, rule in enumerate(listed.rules, 1):
        if rule.status == status:
            lines.append(f"{number:>3}. {rule_words(rule, phrases.glance, _RULE_CHARS)}")
            lines += (f"     {fact}" for fact in _history(rule, listed.session_id, phrases.rules))
    return [heading, *lines] if lines else []


def _history(rule: "Finding", session_id: str, say: "RulesPhrases") -> Iterator[str]:
    from hermes_common.base.excerpt import opening

    source = _source(rule, say)
    if rule.session_id not in ("", session_id):
        source = say.elsewhere.format(source=source, session=one_line(rule.session_id))
    yield say.source.format(date=rule.date or say.undated, source=source)
    if ending := rule.ending:
        phrase = say.ended_by_drop if ending.by_command else say.ended_by_words
        yield phrase.format(text=quoted(opening(ending.text, _ENDING_CHARS)), date=ending.date or say.undated)


def _source(rule: "Finding", say: "RulesPhrases") -> str:
    if rule.by == "person":
        return say.from_command
    if rule.by == "pattern":
        return say.from_wording
    return say.from_message_in_doubt if rule.status == "possible" else say.from_message


RULES = command(
    "rules", rules, RulesOptions, examples=("rules", "rules add never push to main", "rules drop 2")
)
