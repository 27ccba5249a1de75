"""A whole packet, from what was stated, gathered and read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo

from ..brief.compose import Composed, compose
from ..brief.finding import Finding, Quote
from ..brief.merge import merged
from ..brief.reader import Material, ReadOutcome
from ..brief.selection import WordChooser
from ..brief.thread import time_text
from ..evidence.record import SessionRecord
from .cleaner import Cleaner, unique
from .inputs import GatheredEvidence, StatedValues
from .model import SCHEMA_VERSION, SOURCE, Brief, Carried, Packet, Safety, SourceSession, SummaryStatus
from .prompt import resume_prompt
from .sections import quotes, work
from .sections.open_turn import open_turn_lines
from .sections.repo import repo_state
from .sections.stated import agents_words, stated_findings, verified_values
from .sections.task import task_state
from .sections.verification import checks, verification

_NAME_CHARS = 200
_FOCUS_CHARS = 2000
_CARRIED_WORDS_CHARS = 100_000


@dataclass(frozen=True, kw_only=True)
class Understanding:
    """A conversation, and what the model has made of it."""

    key: str
    material: Material
    outcome: ReadOutcome
    clean: Cleaner


@dataclass(frozen=True)
class Draft:
    packet: Packet  # with no prompt yet
    brief: Composed


def draft_packet(
    stated: StatedValues,
    found: GatheredEvidence,
    read: Understanding,
    *,
    packet_id: str,
    now: datetime,
    zone: tzinfo | None,
) -> Draft:
    clean = read.clean
    reading = read.outcome.reading
    has_words = any(quote.is_request for quote in read.material.thread)
    stated, refused = verified_values(stated, read.material.grounds if has_words else None, clean)
    session_id = found.record.session_id if found.record else ""
    given = list(stated_findings(stated, session_id, time_text(now.timestamp(), zone), clean))
    brief = compose(reading, read.material, given, clean)
    todos = work.todos(found.todos, brief, clean)
    goal = brief.current("goal")
    dropped = (*reading.dropped, *read.outcome.dropped, *refused)
    status = "failed" if read.outcome.problem else "written" if reading.count else "off"
    packet = Packet(
        schema_version=SCHEMA_VERSION,
        created_at=now.isoformat(),
        source=SOURCE,
        packet_id=packet_id,
        current_goal=goal.text if goal else "",
        repo=repo_state(found, clean),
        task_state=task_state(stated, found, brief, todos, clean),
        verification=verification(stated, found, clean),
        summary=SummaryStatus(status=status, reason=read.outcome.problem or None, dropped=len(dropped)),
        rules=tuple(brief.of_kind("rule")),
        brief=Brief(
            findings=tuple(finding for finding in brief.findings if finding.kind != "rule"),
            dropped=dropped,
            language=brief.language or found.inherited.language,
            focus=clean(stated.focus, _FOCUS_CHARS),
            unread=len(brief.unread),
            agent_said=unique([*found.inherited.agent_said, *agents_words(stated, clean)]),
            key=read.key,
        ),
        todos=todos,
        safety=Safety(),
        resume_prompt="",
    )
    if found.record:
        packet = _with_words(packet, brief, read.material.thread, clean)
        packet = _with_work(packet, stated, found, found.record, clean)
    return Draft(replace(packet, safety=Safety(redaction_count=clean.redactions)), brief)


def with_prompt(packet: Packet) -> Packet:
    return replace(packet, resume_prompt=resume_prompt(packet))


def corrected(packet: Packet, correction: Finding) -> Packet:
    """After `rules add` or `rules drop`."""
    rules = merged(packet.rules, [correction])
    ended = {rule.text for rule in rules if rule.is_boundary and not rule.in_force}
    boundaries = tuple(text for text in packet.task_state.do_not_touch if text not in ended)
    return with_prompt(
        replace(packet, rules=rules, task_state=replace(packet.task_state, do_not_touch=boundaries))
    )


def carried_by(draft: Draft) -> Carried:
    packet = draft.packet
    task = packet.task_state
    agent_said = packet.brief.agent_said if packet.brief else ()
    session_ids = (*packet.session.earlier_ids, packet.session_id) if packet.session else ()
    return Carried(
        findings=draft.brief.lasting,
        words=tuple(WordChooser(draft.brief.unread).within(_CARRIED_WORDS_CHARS)),
        language=packet.brief.language if packet.brief else "",
        known_blockers=task.known_blockers,
        completed_work=task.completed_work,
        do_not_touch=tuple(text for text in task.do_not_touch if text in agent_said),
        agent_said=agent_said,
        session_ids=session_ids,
        project=packet.repo.path,
        skills=packet.skills,
        actions=packet.actions,
        attachments=packet.attachments,
        todos=packet.todos,
        files_changed=packet.files_changed,
        verification=packet.verification,
        checks=packet.checks,
    )


def _with_words(packet: Packet, brief: Composed, thread: Sequence[Quote], clean: Cleaner) -> Packet:
    words = quotes.latest_that_fit(brief.words)
    return replace(
        packet,
        earlier_goals=tuple(goal.text for goal in packet.findings("goal")[:-1]),
        latest_request=quotes.latest_request(words),
        last_answer=quotes.last_answer(thread, clean),
        user_spoke_last=bool(thread) and thread[-1].is_request,
        earlier_answers=quotes.earlier_answers(thread, clean),
        user_words=words,
        user_words_omitted=len(brief.words) - len(words),
        dead_ends=quotes.dead_ends(brief.of_kind("dead_end"), brief.words),
        decisions=tuple(decision.text for decision in packet.findings("decision")),
    )


def _with_work(
    packet: Packet, stated: StatedValues, found: GatheredEvidence, record: SessionRecord, clean: Cleaner
) -> Packet:
    inherited = found.inherited
    session = record.conversation.session
    return replace(
        packet,
        session=SourceSession(
            id=clean(session.id, _NAME_CHARS),
            title=session.title and clean(session.title, _NAME_CHARS),
            source=clean(session.source, _NAME_CHARS),
            earlier_ids=(*inherited.session_ids, *record.conversation.lineage),
            agent=found.agent,
        ),
        attachments=work.attachments(record, inherited.attachments, clean),
        files_changed=work.files_changed(record, inherited.files_changed, clean),
        changed_since_commit=work.changed_since_commit(record, clean),
        open_turn=open_turn_lines(record, clean),
        actions=work.made_or_sent(record, inherited.actions, clean),
        consulted=work.consulted(record, clean),
        skills=work.skills(record, inherited.skills, clean),
        checks=checks(stated, found, clean),
        subagents=work.subagents(record, clean),
        jobs=work.jobs(record, clean),
        unsupported_claims=work.unsupported_claims(record, stated, found, clean),
    )
