"""The sections that 0.3's packets had: the repository, the task state and the checks."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from hermes_common.git import Repo
from hermes_common.talk import is_small_talk

from ..evidence.checks import Check
from ..evidence.documents import is_generated
from ..evidence.record import Record
from .cleaner import Cleaner
from .typed import Typed

_MOST_CHANGES = 500
_EARLIER = " (in an earlier session)"
_GATES = {
    "passed": "verified_gates",
    "failing": "failing_gates",
    "stale": "not_run_gates",
    "unknown": "not_run_gates",
}


def unique(items: Iterable[str]) -> list[str]:
    found: dict[str, str] = {}
    for item in filter(None, items):
        found.setdefault(item.casefold(), item)
    return list(found.values())


def repo_section(project: Path | None, repo: Repo, clean: Cleaner) -> dict[str, Any]:
    changes = [(c, clean(c.path), clean(c.renamed_from)) for c in repo.changes[:_MOST_CHANGES]]
    return {
        "path": str(project or ""),
        "git_available": not repo.problem,
        "branch": repo.branch and clean(repo.branch),
        "head": repo.head and repo.head[:7],
        "status_short": "\n".join(
            f"{c.code} {old + ' -> ' if old else ''}{path}" for c, path, old in changes
        ),
        "changed_files": [{"path": path, "status": c.code.strip()} for c, path, _ in changes],
        "changed_files_total": len(repo.changes),
        "operation": repo.operation or None,
        "problem": clean(repo.problem) or None,
    }


def goal_of(typed: Typed, record: Record | None, clean: Cleaner) -> str:
    found = record.goals[-1] if record and record.goals else ""
    return clean(typed.goal) or clean(found, 2000)


def open_todos(record: Record | None) -> dict[str, list[str]]:
    """This session's to-dos, or the ones handed to it if it has kept no list of its own."""
    if record is None:
        return {}
    return record.todos if any(record.todos.values()) else record.inherited.get("todos", record.todos)


def task_section(
    typed: Typed,
    record: Record | None,
    documents: Mapping[str, Sequence[str]],
    repo: Repo,
    clean: Cleaner,
    suggested_next: str = "",
) -> dict[str, Any]:
    todos = open_todos(record)
    edited = (
        [change.path for change in repo.changes if not is_generated(change.path)][:5] if documents else []
    )
    under_way = [
        *documents.get("in_progress", ()),
        *([typed.in_progress] if typed.in_progress else todos.get("in_progress", ())),
    ]
    under_way += [f"Changed files: {', '.join(edited)}"] if edited else []
    next_steps = (
        typed.next,
        suggested_next,
        *todos.get("in_progress", ()),
        *todos.get("pending", ()),
        *documents.get("next_recommended_task", ()),
        *_next_from_record(record),
    )

    def listed(field: str, *items: str) -> list[str]:
        earlier = record.inherited.get(field, ()) if record else ()
        return unique(map(clean, (*documents.get(field, ()), *items, *earlier)))

    return {
        "completed_work": listed("completed_work", *typed.completed, *todos.get("completed", ())),
        "in_progress": "; ".join(unique(map(clean, under_way))),
        "known_blockers": listed("known_blockers", *typed.blocker),
        "do_not_touch": listed("do_not_touch", *typed.do_not_touch),
        "next_recommended_task": clean(next(filter(None, next_steps), "")),
    }


def verification_section(typed: Typed, record: Record | None, clean: Cleaner) -> dict[str, list[str]]:
    checks = record.checks if record else []
    claimed = unsupported(typed, record)
    gates = {
        "verified_gates": [clean(claim) for claim in typed.verified if claim not in claimed],
        "failing_gates": [*map(clean, typed.failing)],
        "not_run_gates": [*map(clean, typed.not_run)],
    }
    gates["not_run_gates"] += [
        f"{clean(c)}: only claimed by the agent" for c in claimed if not _about(c, checks)
    ]
    rerun = tuple(f"{clean(check.command, 200)}: " for check in checks)
    for name, earlier in (record.inherited.get("verification", {}) if record else {}).items():
        untried = [gate.removesuffix(_EARLIER) + _EARLIER for gate in earlier if not gate.startswith(rerun)]
        gates["failing_gates" if name == "failing_gates" else "not_run_gates"] += untried
    decided = (*typed.failing, *typed.not_run, *(() if typed.by_agent else typed.verified))
    for check in checks:
        if check.command not in decided:
            gates[_GATES[check.status]].append(f"{clean(check.command, 200)}: {clean(check.detail, 240)}")
    return {name: unique(items) for name, items in gates.items()}


def unsupported(typed: Typed, record: Record | None) -> list[str]:
    """Checks that the agent calls verified and its record doesn't. With no work on record, it is believed."""
    if not (
        typed.by_agent and record and any(not step.tool.startswith("hermes_handoff") for step in record.steps)
    ):
        return []
    return [
        c for c in typed.verified if not any(check.status == "passed" for check in _about(c, record.checks))
    ]


def _about(claim: str, checks: Sequence[Check]) -> list[Check]:
    claim = claim.casefold()
    named = [c for c in checks if c.command.casefold() in claim or claim in c.command.casefold()]
    return named or [c for c in checks if c.is_test and "test" in claim]


def _next_from_record(record: Record | None) -> Iterable[str]:
    if record is None:
        return
    for status, verb in (("failing", "Fix the failing check"), ("stale", "Run this check again")):
        yield from (f"{verb}: {check.command}" for check in reversed(record.checks) if check.status == status)
    if not record.checks:
        yield from (
            f"Fix the failing check: {gate}"
            for gate in record.inherited.get("verification", {}).get("failing_gates", ())
        )
    spoken = record.conversation.said("person", "answer")
    if spoken and spoken[-1].kind == "person" and not is_small_talk(spoken[-1].text):
        yield "Finish the latest request, which has no answer yet."
    yield "Nothing is recorded as open. Follow the user's next message."
