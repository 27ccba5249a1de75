"""A packet for a person to read. It has 0.3's headings, with ours among them."""

from collections.abc import Iterable, Iterator, Mapping

from hermes_common.base.text import fenced, markdown_text

from ..brief.finding import Finding
from ..evidence.todos import TodoList
from .brief_lines import MAY_HAVE_CHANGED, ended_line, note_line, open_line, rule_line
from .model import Packet
from .work_lines import job_lines, passed_lines, subagent_lines

# The page can be made though these are damaged.
KEYS_NOT_SHOWN = frozenset(
    """packet_id earlier_goals latest_request last_answer earlier_answers user_words user_words_omitted
    fingerprints checks user_spoke_last open_turn changed_since_commit""".split()
)

_NONE = "None recorded"


def to_markdown(packet: Packet) -> str:
    repo = packet.repo
    task = packet.task_state
    gates = packet.verification
    # A heading with None is left out.
    bodies = {
        "# Hermes Handoff Packet": "",
        "## Metadata": _metadata(packet),
        "## Current Goal": markdown_text(_marked(packet.current_goal, packet.findings("goal"))),
        "## Focus": markdown_text(packet.brief.focus) if packet.brief and packet.brief.focus else None,
        "## Open": _optional(map(open_line, packet.findings("open"))),
        "## Rules in Force": _optional(
            rule_line(rule) for rule in packet.rules_in_force if not rule.is_boundary
        ),
        "## Rules That Ended": _optional(ended_line(rule) for rule in packet.rules if rule.ending),
        "## Approved Plan": _optional(map(_note, packet.findings("plan")[-1:])),
        "## Facts": _optional(map(_note, packet.findings("fact"))),
        "## Attachments": _optional(attached.name for attached in packet.attachments),
        "## Repo State": _facts(
            {
                "Path": repo.path,
                "Branch": repo.branch,
                "Head": repo.head,
                "Operation": repo.operation,
                "Problem": repo.problem,
            }
        ),
        "### Git Status": fenced(repo.status_short) if repo.status_short else _NONE,
        "### Changed Files": _bullets(f"{change.status}: {change.path}" for change in repo.changed_files),
        "### Changed by the Agent": _optional(f"{file.action}: {file.path}" for file in packet.files_changed),
        "## Task State": "",
        "### Completed Work": _bullets(task.completed_work),
        "### In Progress": markdown_text(task.in_progress) or _NONE,
        "### To-dos": _optional(_todos(packet.todos)),
        "### Known Blockers": _bullets(task.known_blockers),
        "### Do Not Touch": _bullets(task.do_not_touch),
        "### Next Recommended Task": markdown_text(task.next_recommended_task) or _NONE,
        "### Made or Sent": _optional(f"{action.kind}: {action.text}" for action in packet.actions),
        "### Subagents": _optional(subagent_lines(packet)),
        "### Background Jobs": _optional(job_lines(packet)),
        "### Decisions": _optional(_marked(text, packet.findings("decision")) for text in packet.decisions),
        "### Dead Ends": _optional(f"{end.text} (session {end.session_id})" for end in packet.dead_ends),
        "### Skills": _optional(packet.skills),
        "### Consulted": _optional((*packet.consulted.files, *packet.consulted.urls)),
        "## Verification": "",
        "### Verified Gates": _bullets(passed_lines(gates)),
        "### Failing Gates": _bullets(gates.failing_gates),
        "### Not Run Gates": _bullets(gates.not_run_gates),
        "### Unsupported Claims": _optional(
            f"{item.claim} ({item.reason})" for item in packet.unsupported_claims
        ),
        "## Safety": _facts({"Redaction count": str(packet.safety.redaction_count), "Blocked": "no"}),
        "## Resume Prompt": fenced(packet.resume_prompt),
    }
    blocks = [f"{heading}\n\n{body}".rstrip() for heading, body in bodies.items() if body is not None]
    return "\n\n".join(blocks) + "\n"


def _note(note: Finding) -> str:
    return note_line(note) + MAY_HAVE_CHANGED if _is_doubted(note) else note_line(note)


def _marked(text: str, findings: Iterable[Finding]) -> str:
    is_doubted = any(finding.text == text and _is_doubted(finding) for finding in findings)
    return text + MAY_HAVE_CHANGED if is_doubted else text


def _is_doubted(finding: Finding) -> bool:
    return finding.by == "model" and not finding.in_force


def _metadata(packet: Packet) -> str:
    return _facts(
        {
            "Schema version": packet.schema_version,
            "Created": packet.created_at,
            "Source": packet.source,
            "Session": packet.session_id,
            "Model summary": ". ".join(filter(None, (packet.summary.status, packet.summary.reason))),
        }
    )


def _todos(todos: TodoList) -> Iterator[str]:
    yield from (f"completed: {item}" for item in todos.completed)
    yield from (f"in_progress: {item}" for item in todos.in_progress)
    yield from (f"pending: {item}" for item in todos.pending)
    yield from (f"cancelled: {item}" for item in todos.cancelled)


def _bullets(items: Iterable[str]) -> str:
    return _optional(items) or f"- {_NONE}"


def _optional(items: Iterable[str]) -> str | None:
    return "\n".join(f"- {markdown_text(item)}" for item in items) or None


def _facts(facts: Mapping[str, str | None]) -> str:
    return _bullets(f"{name}: {value}" for name, value in facts.items() if value)
