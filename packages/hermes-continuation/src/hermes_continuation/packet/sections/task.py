"""Where the work stands."""

from collections.abc import Iterator

from hermes_common.languages.talk import is_small_talk

from ...brief.compose import Composed
from ...brief.finding import Finding
from ...evidence.checks import LONG_AGO
from ...evidence.documents import is_generated
from ...evidence.todos import TodoList
from ..cleaner import Cleaner, unique
from ..inputs import GatheredEvidence, StatedValues
from ..model import TaskState
from .earlier_checks import earlier_checks

_FIX = "Fix the failing check: "
_RERUN = "Run this check again: "
_UNANSWERED = "Finish the latest request, which has no answer yet."
_WAIT = "Wait for the user."
_NOTHING = "Nothing is recorded as open. Follow the user's next message."
_MAY_BE_SETTLED = "What was open may be settled. Follow the user's next message."
RECORDS_ADVICE = (_FIX, _RERUN, _UNANSWERED)
FILLERS = (_WAIT, _NOTHING, _MAY_BE_SETTLED)

_FILES_NAMED = 5


def task_state(
    stated: StatedValues, found: GatheredEvidence, brief: Composed, todos: TodoList, clean: Cleaner
) -> TaskState:
    def listed(*items: str) -> tuple[str, ...]:
        return unique(map(clean, items))

    notes = found.notes
    inherited = found.inherited
    typed = [rule.text for rule in brief.of_kind("rule") if rule.is_boundary and rule.in_force]
    by_agent = stated.do_not_touch if stated.by_agent else ()
    return TaskState(
        completed_work=listed(
            *notes.completed_work, *inherited.completed_work, *stated.completed, *todos.completed
        ),
        in_progress="; ".join(listed(*_under_way(stated, found, todos))),
        known_blockers=listed(*notes.known_blockers, *inherited.known_blockers, *stated.blockers),
        do_not_touch=listed(*notes.do_not_touch, *typed, *by_agent, *inherited.do_not_touch),
        next_recommended_task=clean(next(filter(None, _next_tasks(found, brief)), "")),
    )


def _under_way(stated: StatedValues, found: GatheredEvidence, todos: TodoList) -> Iterator[str]:
    yield from found.notes.in_progress
    if stated.in_progress:
        yield stated.in_progress
    else:
        yield from todos.in_progress
    if not found.notes.is_empty:
        edited = [change.path for change in found.repo.changes if not is_generated(change.path)]
        if edited:
            yield f"Changed files: {', '.join(edited[:_FILES_NAMED])}"


def _next_tasks(found: GatheredEvidence, brief: Composed) -> Iterator[str]:
    """The best first."""
    if step := brief.current("next_step"):
        yield step.text
    open_items = [item for item in brief.of_kind("open") if item.in_force]
    yield from (item.text for item in open_items if item.waiting_for == "agent")
    yield from (todo.text for todo in brief.of_kind("todo") if _is_current(todo, brief))
    yield from found.notes.next_tasks
    if found.record is None:
        return
    latest_first = [run for run in found.record.checks[::-1] if run.calls_since < LONG_AGO]
    yield from (_FIX + run.command.typed for run in latest_first if run.status == "failing")
    yield from (_FIX + check.command for check in earlier_checks(found) if check.status == "failing")
    if open_items:
        yield _WAIT
    spoken = found.record.conversation.said("person", "task", "answer")
    if spoken and spoken[-1].kind != "answer" and not is_small_talk(spoken[-1].text):
        yield _UNANSWERED
    yield from (_RERUN + run.command.typed for run in latest_first if run.status == "stale")
    yield _MAY_BE_SETTLED if brief.current("open") or brief.current("todo") else _NOTHING


def _is_current(todo: Finding, brief: Composed) -> bool:
    """A list that the agent left untouched through later work may be about an earlier task."""
    later = [
        quote
        for quote in brief.unread
        if todo.message_ids and quote.session_id == todo.session_id and quote.message_id > todo.message_ids[0]
    ]
    return todo.in_force and sum(quote.led_to == "work" for quote in later) < 2
