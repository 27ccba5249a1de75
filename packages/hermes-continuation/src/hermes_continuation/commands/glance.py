"""A packet's brief in a few lines, so that its user can see what the next session will be told."""

from collections.abc import Iterator, Sequence

from hermes_common.base.excerpt import opening
from hermes_common.base.text import quoted

from ..brief.finding import Finding
from ..packet.model import Brief, Packet, Verification
from ..packet.released import brought_up_to_date
from ..phrases import GlancePhrases

_GOAL_CHARS = 250
_ITEM_CHARS = 100
_CHECK_CHARS = 60
_ITEMS_SHOWN = 3


def glance(packet: Packet, say: GlancePhrases, *, rules_command: str) -> list[str]:
    """The lines hold people's text, so a chat must show them as a literal block."""
    packet = brought_up_to_date(packet)
    brief = packet.brief or Brief()
    lines = [_goal(packet, say)]
    if brief.focus:
        lines.append(say.focus.format(text=opening(brief.focus, _GOAL_CHARS)))
    lines.append(say.open.format(items=_first_few(list(_open_items(packet, say)), say)))
    rules = [rule_words(rule, say, _ITEM_CHARS) for rule in packet.rules_in_force]
    lines.append(say.rules.format(items=_first_few(rules, say)) if rules else say.no_rules)
    if brief.unread:
        lines.append(say.unread.format(count=brief.unread))
    possible = sum(rule.status == "possible" for rule in packet.rules)
    how = say.correct_possible if possible else say.correct
    lines.append(how.format(count=possible, command=rules_command))
    checks = say.separator.join(_checks(packet.verification, say))
    lines.append(say.checks.format(items=checks or say.nothing))
    return lines


def rule_words(rule: Finding, say: GlancePhrases, limit: int) -> str:
    words = quoted(opening(rule.text, limit))
    if rule.scope:
        words += f" ({quoted(opening(rule.scope, limit))})"
    return say.boundary.format(text=words) if rule.is_boundary else words


def goal_phrase(goal: Finding | None, say: GlancePhrases) -> str:
    """A pattern's guess is not called a goal."""
    if goal and goal.by == "pattern":
        return say.latest_work if goal.weight else say.latest_request
    return say.goal_in_doubt if goal and not goal.in_force else say.goal


def _goal(packet: Packet, say: GlancePhrases) -> str:
    goal = next(reversed(packet.findings("goal")), None)
    return goal_phrase(goal, say).format(text=opening(packet.current_goal, _GOAL_CHARS))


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


def _checks(checks: Verification, say: GlancePhrases) -> Iterator[str]:
    if checks.failing_gates:
        latest = opening(checks.failing_gates[-1], _CHECK_CHARS)
        yield say.failing.format(count=len(checks.failing_gates), text=latest)
    if checks.not_run_gates:
        yield say.unverified.format(count=len(checks.not_run_gates))
    if recorded := [check for check in checks.verified_gates if check not in checks.stated]:
        yield say.passed.format(count=len(recorded))
    if checks.stated:
        yield say.stated.format(count=len(checks.stated))


def _short(text: str) -> str:
    """With no full stop, since a separator may follow."""
    return opening(text, _ITEM_CHARS).rstrip(".。")


def _first_few(items: Sequence[str], say: GlancePhrases) -> str:
    distinct = list(dict.fromkeys(items))
    shown = distinct[:_ITEMS_SHOWN]
    if len(distinct) > _ITEMS_SHOWN:
        shown.append(say.more.format(count=len(distinct) - _ITEMS_SHOWN))
    return say.separator.join(shown) or say.nothing
