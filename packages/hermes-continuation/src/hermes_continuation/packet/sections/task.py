"""The goal, and where the work stands."""

from collections.abc import Iterator

from hermes_common.languages.talk import is_small_talk

from ...evidence.checks import LONG_AGO
from ...evidence.documents import is_generated
from ..cleaner import Cleaner, unique
from ..inputs import GatheredEvidence, StatedValues
from ..model import TaskState
from .earlier_checks import earlier_checks

_GOAL_CHARS = 2000
_FILES_NAMED = 5


def current_goal(stated: StatedValues, found: GatheredEvidence, clean: Cleaner) -> str:
    latest = found.goals[-1] if found.goals else ""
    return clean(stated.goal) or clean(latest, _GOAL_CHARS)


def task_state(
    stated: StatedValues, found: GatheredEvidence, clean: Cleaner, suggested_next: str = ""
) -> TaskState:
    def listed(*items: str) -> tuple[str, ...]:
        return unique(map(clean, items))

    notes = found.notes
    next_task = stated.next_task or suggested_next or next(filter(None, _next_tasks(found)), "")
    return TaskState(
        completed_work=listed(*notes.completed_work, *stated.completed, *found.todos.completed),
        in_progress="; ".join(listed(*_under_way(stated, found))),
        known_blockers=listed(*notes.known_blockers, *stated.blockers),
        do_not_touch=listed(*notes.do_not_touch, *stated.do_not_touch, *found.inherited.do_not_touch),
        next_recommended_task=clean(next_task),
    )


def _under_way(stated: StatedValues, found: GatheredEvidence) -> Iterator[str]:
    yield from found.notes.in_progress
    if stated.in_progress:
        yield stated.in_progress
    else:
        yield from found.todos.in_progress
    if not found.notes.is_empty:
        edited = [change.path for change in found.repo.changes if not is_generated(change.path)]
        if edited:
            yield f"Changed files: {', '.join(edited[:_FILES_NAMED])}"


def _next_tasks(found: GatheredEvidence) -> Iterator[str]:
    """The best first."""
    yield from found.todos.in_progress
    yield from found.todos.pending
    yield from found.notes.next_tasks
    if found.record is None:
        return
    latest_first = [run for run in found.record.checks[::-1] if run.calls_since < LONG_AGO]
    yield from (
        f"Fix the failing check: {run.command.typed}" for run in latest_first if run.status == "failing"
    )
    yield from (
        f"Fix the failing check: {check.command}"
        for check in earlier_checks(found)
        if check.status == "failing"
    )
    yield from (f"Run this check again: {run.command.typed}" for run in latest_first if run.status == "stale")
    spoken = found.record.conversation.said("person", "answer")
    if spoken and spoken[-1].kind == "person" and not is_small_talk(spoken[-1].text):
        yield "Finish the latest request, which has no answer yet."
    yield "Nothing is recorded as open. Follow the user's next message."
