"""A packet's brief in a few lines, so that its user can see what the next session will be told."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from hermes_common.base.excerpt import opening
from hermes_common.base.text import clip, quoted

from ..brief.finding import Finding
from ..packet.model import Brief, Packet, Verification
from ..packet.released import brought_up_to_date
from ..phrases import GlancePhrases

_GOAL_CHARS = 250
_ITEM_CHARS = 160
_CHECK_CHARS = 60
_ITEMS_SHOWN = 3
_LONGEST_WORD = 25  # text with no space in this many characters is cut anywhere


def glance(
    packet: Packet, say: GlancePhrases, *, rules_command: str, passes_outdated: bool = False
) -> list[str]:
    """The lines hold people's text, so a chat must show them as a literal block."""
    packet = brought_up_to_date(packet)
    brief = packet.brief or Brief()
    lines = [_goal(packet, say)]
    if brief.focus:
        lines.append(say.focus.format(text=opening_words(brief.focus, _GOAL_CHARS)))
    lines += _part(say.open, list(_open_items(packet, say)), say)
    lines += _part(say.facts, list(_facts(packet, say)), say)
    dead_ends = [_short(end.text) for end in packet.findings("dead_end") if end.by != "pattern"]
    lines += _part(say.dead_ends, dead_ends, say)
    lines += _part(say.rules, [rule_words(rule, say, _ITEM_CHARS) for rule in packet.rules_in_force], say)
    if brief.unread:
        lines.append(say.unread.format(count=brief.unread))
    possible = sum(rule.status == "possible" for rule in packet.rules)
    how = say.correct_possible if possible else say.correct
    lines.append(how.format(count=possible, command=rules_command))
    checks = _unverified(packet.verification) if passes_outdated else packet.verification
    if counts := say.separator.join(_checks(checks, say)):
        lines.append(say.checks.format(items=counts))
    return lines


def opening_words(text: str, limit: int) -> str:
    """The start of `text`, on one line, cut between words."""
    longer = opening(text, limit + _LONGEST_WORD)
    if len(longer) <= limit:
        return longer
    space = longer.rfind(" ", max(limit - _LONGEST_WORD, 1), limit)
    return longer[:space].rstrip(",;:") + "…" if space > 0 else clip(longer, limit)


def rule_words(rule: Finding, say: GlancePhrases, limit: int) -> str:
    words = quoted(opening_words(rule.text, limit))
    if rule.scope:
        words += f" ({quoted(opening_words(rule.scope, limit))})"
    return say.boundary.format(text=words) if rule.is_boundary else words


def goal_phrase(goal: Finding | None, say: GlancePhrases) -> str:
    """A pattern's guess is not called a goal."""
    if goal and goal.by == "pattern":
        return say.latest_work if goal.weight else say.latest_request
    return say.goal_in_doubt if goal and not goal.in_force else say.goal


def _goal(packet: Packet, say: GlancePhrases) -> str:
    goal = next(reversed(packet.findings("goal")), None)
    return goal_phrase(goal, say).format(text=opening_words(packet.current_goal, _GOAL_CHARS))


def _open_items(packet: Packet, say: GlancePhrases) -> Iterator[str]:
    task = packet.task_state
    for item in (*packet.findings("open"), *packet.findings("next_step")[-1:], *packet.findings("todo")):
        text = _short(item.text)
        if not item.in_force:
            yield say.maybe_settled.format(text=text)
        elif item.waiting_for == "user":
            yield say.for_you.format(text=text)
        else:
            yield text
    for blocker in task.known_blockers:
        yield say.blocked.format(text=_short(blocker))
    if task.in_progress and task.in_progress != "; ".join(packet.todos.in_progress):
        yield _short(task.in_progress)


def _facts(packet: Packet, say: GlancePhrases) -> Iterator[str]:
    for fact in packet.findings("fact"):
        yield _short(fact.text) if fact.in_force else say.maybe_changed.format(text=_short(fact.text))


def _unverified(checks: Verification) -> Verification:
    return replace(
        checks, verified_gates=(), stated=(), not_run_gates=(*checks.not_run_gates, *checks.verified_gates)
    )


def _checks(checks: Verification, say: GlancePhrases) -> Iterator[str]:
    if checks.failing_gates:
        latest = opening_words(checks.failing_gates[-1], _CHECK_CHARS)
        yield say.failing.format(count=len(checks.failing_gates), text=latest)
    if checks.not_run_gates:
        yield say.unverified.format(count=len(checks.not_run_gates))
    if recorded := [check for check in checks.verified_gates if check not in checks.stated]:
        yield say.passed.format(count=len(recorded))
    if checks.stated:
        yield say.stated.format(count=len(checks.stated))


def _short(text: str) -> str:
    """With no full stop, since a remark may follow."""
    return opening_words(text, _ITEM_CHARS).rstrip(".。")


def _part(heading: str, items: Sequence[str], say: GlancePhrases) -> list[str]:
    """The first few, a line each. With no items there is no heading."""
    distinct = list(dict.fromkeys(items))
    shown = distinct[:_ITEMS_SHOWN]
    if len(distinct) > _ITEMS_SHOWN:
        shown.append(say.more.format(count=len(distinct) - _ITEMS_SHOWN))
    return [heading, *(f"- {item}" for item in shown)] if shown else []
