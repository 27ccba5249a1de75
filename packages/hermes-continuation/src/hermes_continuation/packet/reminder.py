"""What the model is told after a compaction."""

from dataclasses import replace

from .budget import fill
from .model import Brief, Packet
from .prompt_brief import BriefLists
from .prompt_record import RecordLists

MAX_REMINDER_CHARS = 2000

_OPENING = (
    "[STILL IN FORCE] From earlier in this conversation, and not a request. "
    "The user's later messages override it.\n"
)
_RULES_LEFT_OUT = "\nNo room for {count} more of the user's rules."
_FIRST_SHARE = 200  # of each list but the rules, or many rules would leave the others no room


def reminder(packet: Packet) -> str:
    """Empty if there is nothing to restate."""
    brief = _without_doubted_reading(packet.brief or Brief())
    said = BriefLists(replace(packet, brief=brief), brief)
    done = RecordLists(_with_only_running_work(packet))
    is_read = packet.summary.status == "written" and not brief.unread
    aims = [said.goal(said.goal_quote), said.plan()] if is_read else []
    rules = [said.rules(), said.boundaries()]
    state = [
        said.open_items(),
        done.failing_checks(),
        done.jobs(),
        done.subagents(),
        done.repository(),
        done.unverified_checks(),
    ]
    passed = done.passed_checks()
    others = [*aims, *state]
    for part in others:
        part.share = _FIRST_SHARE
    room = MAX_REMINDER_CHARS - len(_OPENING) - len(_RULES_LEFT_OUT)
    fill([*others, *rules, passed], room, growing=[*others, passed])
    body = "".join(part.render() for part in (*aims, *rules, *state, passed))
    if left_out := sum(part.left_out for part in rules):
        body += _RULES_LEFT_OUT.format(count=left_out)
    return (_OPENING + body).rstrip() if body else ""


def _without_doubted_reading(brief: Brief) -> Brief:
    """An unread message may have settled it, and a reminder doesn't quote those as a packet does."""
    standing = (finding for finding in brief.findings if finding.in_force or finding.by != "model")
    return replace(brief, findings=tuple(standing)) if brief.unread else brief


def _with_only_running_work(packet: Packet) -> Packet:
    return replace(
        packet,
        jobs=tuple(job for job in packet.jobs if job.state == "running"),
        subagents=tuple(subagent for subagent in packet.subagents if subagent.state == "running"),
    )
