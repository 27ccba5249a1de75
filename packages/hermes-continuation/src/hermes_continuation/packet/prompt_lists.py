"""The lists that a resume prompt is made of, each with its share of the room."""

import os
from collections.abc import Iterator, Sequence
from typing import Literal

from hermes_common.base.text import one_line
from hermes_common.languages.talk import is_small_talk

from ..brief.rules import LIKELY
from .budget import ITEM_CHARS, BudgetedList
from .model import Packet, Quote, RepoState, Rule
from .work_lines import job_lines, subagent_lines

MAX_PROMPT_CHARS = 8000

# In reading order.
ListName = Literal[
    "goal",
    "earlier goals",
    "rules",
    "boundaries",
    "latest request",
    "next task",
    "skills",
    "to-dos",
    "blockers",
    "finished work",
    "actions",
    "subagents",
    "jobs",
    "failing checks",
    "unverified checks",
    "verified checks",
    "claims",
    "decisions",
    "dead ends",
    "files",
    "repository",
    "user messages",
    "last answer",
    "earlier answers",
    "references",
]

_RULES = "Rules found in the user's words (verbatim; any rule here is still binding until changed)"
_WORDS = 'The user\'s own words (verbatim; "tomorrow" and the like count from the date shown)'
_CHANGES_NAMED = 40


def prompt_lists(packet: Packet, *, all_words: bool) -> dict[ListName, BudgetedList]:
    """In the order in which they get room.

    With `all_words`, every message must fit. Otherwise the sentences most like rules go first.
    """
    from_the_top = BudgetedList.from_the_top
    task = packet.task_state
    gates = packet.verification
    rules = _rules_to_list(packet, all_words=all_words)
    listed = {rule.text for rule in rules}
    boundaries = [text for text in task.do_not_touch if text not in listed]
    dead_ends = [f"{one_line(end.text)} ({end.by}, session {end.session_id})" for end in packet.dead_ends]
    actions = [f"{action.kind}: {one_line(action.text)}" for action in packet.actions]
    claims = [f"{one_line(claim.claim)} ({claim.reason})" for claim in packet.unsupported_claims]
    files_read = [_relative(path, packet.repo.path) for path in packet.consulted.files]
    return {
        "goal": from_the_top(
            "Current Goal", [packet.current_goal], share=500, longest=500 if packet.user_words else 2000
        ),
        "next task": from_the_top(
            "Next Recommended Task", [task.next_recommended_task], share=300, longest=1000
        ),
        "boundaries": from_the_top("Do Not Touch", boundaries, share=400),
        "latest request": from_the_top(
            "Latest request", _latest_request(packet), share=500, longest=500 if all_words else 1500
        ),
        "failing checks": BudgetedList("Failing Gates", gates.failing_gates, share=350),
        "files": BudgetedList("Files the agent changed", list(_files(packet)), share=700),
        "rules": rule_list(rules, share=1200 if all_words else 3400),
        "to-dos": from_the_top("Open to-dos", _open_items(packet), share=500),
        "skills": from_the_top("Skills in use (load them again before continuing)", packet.skills, share=200),
        "blockers": from_the_top("Known Blockers", task.known_blockers, share=300),
        "dead ends": from_the_top("Dead ends (don't try these again)", dead_ends, share=500),
        "actions": BudgetedList("Already made or sent (don't repeat)", actions, share=500, longest=170),
        "subagents": BudgetedList("Subagents", subagent_lines(packet), share=300, longest=200),
        "jobs": BudgetedList("Background jobs", job_lines(packet), share=300, longest=200),
        "unverified checks": BudgetedList("Not Run Gates", gates.not_run_gates, share=400),
        "verified checks": BudgetedList("Verified Gates", gates.verified_gates, share=300),
        "claims": BudgetedList("Unsupported claims by the agent", claims, share=300),
        "repository": from_the_top("Repo State", _repository(packet.repo), share=300),
        "finished work": BudgetedList("Completed Work", task.completed_work, share=300),
        "decisions": BudgetedList("Decisions (as the model summed them up)", packet.decisions, share=400),
        "last answer": from_the_top(
            "The agent's last answer", [packet.last_answer or ""], share=400, longest=1500
        ),
        "earlier goals": BudgetedList(
            "Earlier goals", () if all_words else packet.earlier_goals, share=250, longest=200
        ),
        "user messages": _all_words(packet) if all_words else _other_words(packet, listed),
        "references": BudgetedList("Consulted", [*files_read, *packet.consulted.urls], share=300),
        "earlier answers": BudgetedList(
            "Earlier answers (the agent's own account)",
            [answer.text for answer in packet.earlier_answers],
            share=1500 if all_words else 300,
            longest=1200,
        ),
    }


def rule_list(rules: Sequence[Rule], share: int) -> BudgetedList:
    """The earlier of two equal rules has had longer to be forgotten, so it goes first."""
    ranking = sorted(range(len(rules)), key=lambda position: -rules[position].weight)
    return BudgetedList(_RULES, [_dated(rule) for rule in rules], share, ranking, longest=500, whole=True)


def _rules_to_list(packet: Packet, *, all_words: bool) -> Sequence[Rule]:
    if not all_words:
        return packet.rules
    return [rule for rule in packet.rules if rule.weight >= LIKELY or rule.session_id != packet.session_id]


def _all_words(packet: Packet) -> BudgetedList:
    messages = [_dated(quote) for quote in packet.user_words]
    return BudgetedList(_WORDS, messages, share=MAX_PROMPT_CHARS, longest=MAX_PROMPT_CHARS)


def _other_words(packet: Packet, listed: set[str]) -> BudgetedList:
    quotes = [quote for quote in packet.user_words if not (is_small_talk(quote.text) or quote.text in listed)]
    return BudgetedList(_WORDS, [_dated(quote) for quote in quotes], share=ITEM_CHARS)


def _latest_request(packet: Packet) -> Iterator[str]:
    if packet.latest_request and packet.latest_request.text != packet.current_goal:
        yield _dated(packet.latest_request)


def _open_items(packet: Packet) -> Iterator[str]:
    if packet.task_state.in_progress:
        yield f"In progress: {packet.task_state.in_progress}"
    yield from (f"Pending: {item}" for item in packet.todos.pending)
    yield from (f"Cancelled: {item}" for item in packet.todos.cancelled)


def _files(packet: Packet) -> Iterator[str]:
    for file in packet.files_changed:
        name = _relative(file.path, packet.repo.path)
        yield f"{name} (removed)" if file.action == "removed" else name


def _repository(repo: RepoState) -> list[str]:
    if not repo.git_available:
        return [f"{repo.path} ({repo.problem})"] if repo.path else []
    facts = [
        repo.path,
        f"branch {repo.branch}" if repo.branch else "detached HEAD",
        f"at {repo.head}" if repo.head else "no commits",
    ]
    if repo.operation:
        facts.append(f"in the middle of a {repo.operation}")
    changes = ", ".join(
        f"{change.status} {one_line(change.path)}" for change in repo.changed_files[:_CHANGES_NAMED]
    )
    uncommitted = (
        f"{repo.changed_files_total} uncommitted: {changes}" if changes else "No uncommitted changes"
    )
    return [", ".join(facts), uncommitted]


def _dated(quote: Quote) -> str:
    return f"{quote.date}: {quote.text}" if quote.date else quote.text


def _relative(path: str, project: str) -> str:
    return one_line(path.removeprefix(project + os.sep) if project else path)
