"""A whole packet, from what was stated and what was gathered."""

from dataclasses import replace
from datetime import datetime, tzinfo

from hermes_common.conversation.messages import Conversation

from ..brief.rules import LIKELY, is_boundary
from ..brief.summary import Summary
from .cleaner import Cleaner, unique
from .inputs import GatheredEvidence, StatedValues
from .model import SCHEMA_VERSION, SOURCE, Carried, Packet, Safety, SourceSession, SummaryStatus, TaskState
from .prompt import resume_prompt
from .sections import work
from .sections.quotes import Quoter, latest_request
from .sections.repo import repo_state
from .sections.task import current_goal, task_state
from .sections.verification import checks, verification

_NAME_CHARS = 200
_MOST_EARLIER_GOALS = 5
_EARLIER_GOAL_CHARS = 400
_MOST_DECISIONS = 30


def build_packet(
    stated: StatedValues,
    found: GatheredEvidence,
    summary: Summary,
    *,
    packet_id: str,
    now: datetime,
    zone: tzinfo | None = None,
) -> Packet:
    clean = Cleaner()
    packet = Packet(
        schema_version=SCHEMA_VERSION,
        created_at=now.isoformat(),
        source=SOURCE,
        packet_id=packet_id,
        current_goal=current_goal(stated, found, clean),
        repo=repo_state(found, clean),
        task_state=task_state(stated, found, clean, summary.next_step),
        verification=verification(stated, found, clean),
        summary=SummaryStatus(status=summary.status, reason=summary.reason or None, dropped=summary.dropped),
        safety=Safety(),
        resume_prompt="",
    )
    if found.record:
        packet = _with_conversation(packet, stated, found, summary, Quoter(found.record, zone, clean))
    packet = replace(
        packet, task_state=_with_boundaries(packet), safety=Safety(redaction_count=clean.redactions)
    )
    return replace(packet, resume_prompt=resume_prompt(packet))


def carried_by(packet: Packet) -> Carried:
    session_ids = [*packet.session.earlier_ids] if packet.session else []
    if packet.session_id:
        session_ids.append(packet.session_id)
    return Carried(
        goal=packet.current_goal,
        rules=tuple(
            rule for rule in packet.rules if rule.weight >= LIKELY or rule.text in packet.resume_prompt
        ),
        do_not_touch=packet.task_state.do_not_touch,
        session_ids=tuple(session_ids),
        dead_ends=packet.dead_ends,
        decisions=packet.decisions,
        skills=packet.skills,
        actions=packet.actions,
        todos=packet.todos,
        files_changed=packet.files_changed,
        verification=packet.verification,
        checks=packet.checks,
    )


def _with_conversation(
    packet: Packet, stated: StatedValues, found: GatheredEvidence, summary: Summary, quoter: Quoter
) -> Packet:
    record = quoter.record
    clean = quoter.clean
    inherited = found.inherited
    words = quoter.user_words()
    earlier_goals = found.goals[:-1]
    return replace(
        packet,
        session=_source_session(record.conversation, inherited, clean),
        earlier_goals=tuple(
            clean(goal, _EARLIER_GOAL_CHARS) for goal in earlier_goals[-_MOST_EARLIER_GOALS:]
        ),
        latest_request=latest_request(words),
        last_answer=quoter.last_answer(),
        earlier_answers=quoter.earlier_answers(),
        user_words=words,
        user_words_omitted=len(record.words) - len(words),
        rules=quoter.rules(inherited.rules),
        todos=work.todos(found.todos, clean),
        files_changed=work.files_changed(record, inherited.files_changed, clean),
        actions=work.made_or_sent(record, inherited.actions, clean),
        checks=checks(stated, found, clean),
        subagents=work.subagents(record, clean),
        jobs=work.jobs(record, clean),
        consulted=work.consulted(record, clean),
        skills=work.skills(record, inherited.skills, clean),
        unsupported_claims=work.unsupported_claims(record, stated, found, clean),
        dead_ends=quoter.dead_ends(inherited.dead_ends, summary.dead_ends),
        decisions=unique([*inherited.decisions, *summary.decisions])[-_MOST_DECISIONS:],
    )


def _source_session(conversation: Conversation, inherited: Carried, clean: Cleaner) -> SourceSession:
    session = conversation.session
    return SourceSession(
        id=clean(session.id, _NAME_CHARS),
        title=session.title and clean(session.title, _NAME_CHARS),
        source=clean(session.source, _NAME_CHARS),
        earlier_ids=(*inherited.session_ids, *conversation.lineage),
    )


def _with_boundaries(packet: Packet) -> TaskState:
    """A rule about what to leave alone is listed with the other such things."""
    boundaries = [rule.text for rule in packet.rules if rule.weight >= LIKELY and is_boundary(rule.text)]
    return replace(packet.task_state, do_not_touch=unique([*packet.task_state.do_not_touch, *boundaries]))
