"""What patterns make of the messages that no model has read. They claim little, and bind no one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from hermes_common.languages.lists import any_wording
from hermes_common.languages.talk import past_greeting, sentences, without_code

from .finding import Finding, FindingKind, Quote
from .likely_rules import LIKELY, likely_rules
from .thread import Clean, is_bare, is_choice

LED_TO_WORK = 1.0  # the weight of a guess at the goal that did
_GOAL_CHARS = 2000
_PLAN_CHARS = 1500
_DEAD_END_CHARS = 300
_MOST_RULES = 200
_REASON = re.compile(r"[,:;，：]| because | due to | since | for ")


def latest_request(quotes: Sequence[Quote], clean: Clean, *, only_work: bool) -> Finding | None:
    """The latest that led to work. Failing that, the latest of all, unless `only_work`.

    A bare "yes" or a command counts for the request before it.
    """
    latest = None
    worked = None
    for quote in quotes:
        if quote.speaker == "plan" and latest is None:  # a session that began with an approved plan
            title = quote.text.partition("\n")[0].strip("# ")
            latest = _guess("goal", clean(title, _GOAL_CHARS), quote)
            worked = latest
        if not quote.is_request or quote.led_to == "handoff":
            continue
        names_work = quote.text and not (quote.answers or is_bare(quote.text))
        if names_work or (latest is None and _can_open_work(quote)):
            latest = _guess("goal", past_greeting(quote.text)[:_GOAL_CHARS], quote)
        if quote.led_to == "work":
            worked = latest
    if worked:
        return replace(worked, weight=LED_TO_WORK)
    return None if only_work else latest


def _can_open_work(quote: Quote) -> bool:
    """It led to work, or only looks like a choice: "Fix bug 3", with no answer before it to choose from."""
    if quote.led_to == "work":
        return bool(quote.text)
    return " " in quote.text and is_choice(quote.text) and not quote.answers


def handoff_request(quotes: Sequence[Quote]) -> Finding | None:
    """For when there is no other. It may name the work too: "Plan the move, in a new session"."""
    requests = [quote for quote in quotes if quote.is_request and quote.led_to == "handoff" and quote.text]
    return _guess("goal", requests[-1].text[:_GOAL_CHARS], requests[-1]) if requests else None


def possible_rules(quotes: Sequence[Quote]) -> list[Finding]:
    found = [
        Finding(
            text=quote.text[span.start : span.end],
            at=quote.at,
            session_id=quote.session_id,
            message_ids=(quote.message_id,),
            weight=round(span.weight, 2),
        )
        for quote in quotes
        if quote.can_bind
        for span in likely_rules(quote.text)
        if span.weight >= LIKELY
    ]
    strongest = set(sorted(found, key=lambda rule: -rule.weight)[:_MOST_RULES])
    return [rule for rule in found if rule in strongest]


def approved_plan(quotes: Sequence[Quote], clean: Clean) -> list[Finding]:
    """The last that the user approved through their agent's own form."""
    plans = [quote for quote in quotes if quote.speaker == "plan"]
    return [_guess("plan", clean(plan.text, _PLAN_CHARS), plan) for plan in plans[-1:]]


def dead_ends(quotes: Sequence[Quote], clean: Clean) -> Iterator[Finding]:
    """With the next sentence, where this one gives no reason."""
    for quote in quotes:
        if quote.in_doubt or quote.speaker == "plan" or not _dead_end().search(quote.text.lower()):
            continue
        said = sentences(without_code(quote.text))
        for place, sentence in enumerate(said):
            if _dead_end().search(sentence.lower()) and not sentence.endswith(("?", "？")):
                whole = sentence if _REASON.search(sentence) else " ".join(said[place : place + 2])
                yield _guess("dead_end", clean(whole, _DEAD_END_CHARS), quote)


def _guess(kind: FindingKind, text: str, quote: Quote) -> Finding:
    return Finding(
        text=text, kind=kind, at=quote.at, session_id=quote.session_id, message_ids=(quote.message_id,)
    )


@cache
def _dead_end() -> re.Pattern[str]:
    return re.compile(any_wording(lambda language: language.dead_end_wordings))
