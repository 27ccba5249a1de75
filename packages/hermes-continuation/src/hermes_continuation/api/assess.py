"""Whether a handoff is due, and what it would hold. Nothing here writes."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from hermes_common.conversation.caller import Caller
from hermes_common.profile.profile import Profile

from ..advice import levels
from ..advice.due import Due, SessionSize, how_due, measure
from ..advice.levels import Level, Signal
from ..brief.finding import Finding
from ..evidence.record import SessionRecord
from ..packet.cleaner import Cleaner
from ..packet.inputs import StatedValues
from ..packet.model import RepoState, Verification
from ..packet.sections.repo import repo_state
from ..packet.sections.verification import verification
from ..settings import Settings
from .gather import gather
from .origin import Origin
from .projects import packet_folder
from .scope import HandoffScope


@dataclass(frozen=True, kw_only=True)
class Assessment:
    level: Level
    signals: tuple[Signal, ...]
    due: Due
    goal: str
    goal_finding: Finding | None  # where the goal is from a preview
    next_task: str
    repo: RepoState
    verification: Verification
    redactions: int  # in the stated values
    folder: Path  # where the packet would be written
    record: SessionRecord | None
    origin: Origin
    scope: HandoffScope
    stated: StatedValues

    @property
    def is_blocked(self) -> bool:
        return self.level == "block"


@dataclass(frozen=True, kw_only=True)
class ThresholdCheck:
    level: Level
    reached: tuple[Signal, ...]
    tool_calls: int
    minutes: int
    changed_files: int


def assess(
    profile: Profile[Settings],
    caller: Caller,
    scope: HandoffScope,
    stated: StatedValues,
    *,
    explicit: bool = False,
    from_evidence: bool = False,
) -> Assessment:
    """Every session has a goal, so only a stated one makes the level `prepare`, unless `from_evidence`."""
    gathering = gather(profile, caller, scope)
    found = gathering.evidence
    if chosen := gathering.origin.agent_session:  # so that a later `create` reads the same one
        scope = replace(scope, transcript=str(chosen.path))
    clean = Cleaner()
    clean(stated.text)
    redactions = clean.redactions
    blocked = stated.holds_private_key
    gates = verification(stated, found, clean)
    if from_evidence:
        from ..packet.build import draft_packet
        from .reading import understand

        read = understand(profile, found)
        preview = draft_packet(
            stated, found, read, packet_id="", now=datetime.now(UTC), zone=found.zone
        ).packet
        goal = preview.current_goal
        goal_finding = next(reversed(preview.findings("goal")), None)
        next_task = preview.task_state.next_recommended_task
    else:
        goal = clean(stated.goal)
        goal_finding = None
        next_task = clean(stated.next_task)
    due = how_due(measure(found.record) if found.record else SessionSize(), profile.settings.advisory)
    of_request = levels.present(
        {
            "private_key_detected": blocked,
            "sensitive_value_redacted": redactions > 0 and not blocked,
            "explicit_request": explicit,
            "auto_task_state_disabled": not scope.read_documents,
            "dialogue_context_found": found.record is not None,
            "dialogue_context_unavailable": scope.in_chat and not found.record and not scope.no_session,
            "missing_required_prepare_input": bool(goal) != bool(next_task) or (from_evidence and not goal),
        }
    )
    signals = (*of_request, *levels.state_signals(found, gates), *due.signals)
    return Assessment(
        level=levels.level_of(signals, has_goal_and_next=bool(goal and next_task)),
        signals=signals,
        due=due,
        goal=goal,
        goal_finding=goal_finding,
        next_task=next_task,
        repo=repo_state(found, clean),
        verification=gates,
        redactions=redactions,
        folder=packet_folder(profile, gathering.start),
        origin=gathering.origin,
        record=found.record,
        scope=scope,
        stated=stated,
    )


def check_thresholds(
    profile: Profile[Settings],
    assessment: Assessment,
    *,
    tool_calls: int | None = None,
    minutes: int | None = None,
    dirty_threshold: int = 1,
) -> ThresholdCheck:
    """A count that is given replaces the session's."""
    size = _with_counts(assessment.due.size, tool_calls=tool_calls, minutes=minutes)
    changed_files = assessment.repo.changed_files_total or 0
    reached = levels.watch_signals(
        profile.settings.auto_watch,
        tool_calls=size.tool_calls,
        minutes=size.minutes,
        changed_files=changed_files,
        dirty_threshold=dirty_threshold,
    )
    return ThresholdCheck(
        level="advise" if reached and assessment.level == "observe" else assessment.level,
        reached=tuple(reached),
        tool_calls=size.tool_calls,
        minutes=size.minutes,
        changed_files=changed_files,
    )


def session_due(
    profile: Profile[Settings],
    session_id: str,
    *,
    messages: int | None = None,
    tool_calls: int | None = None,
    minutes: float | None = None,
) -> Due:
    """By its length alone. A count that is given replaces the measured one."""
    with profile.history() as history:
        session = history.session(session_id) if session_id else None
        size = measure(SessionRecord(history.conversation(session))) if session else SessionSize()
    size = _with_counts(size, messages=messages, tool_calls=tool_calls, minutes=minutes)
    return how_due(size, profile.settings.advisory)


def _with_counts(
    size: SessionSize, *, messages: int | None = None, tool_calls: int | None, minutes: float | None
) -> SessionSize:
    return replace(
        size,
        messages=size.messages if messages is None else int(messages),
        tool_calls=size.tool_calls if tool_calls is None else int(tool_calls),
        minutes=size.minutes if minutes is None else int(minutes),
    )
