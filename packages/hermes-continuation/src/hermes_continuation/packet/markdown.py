"""A packet for a person to read. It has 0.3's headings, with ours among them."""

from collections.abc import Iterable, Mapping
from typing import Any

from hermes_common.text import fenced, markdown_text

from ..evidence.rules import LIKELY
from . import Packet

_NONE = "None recorded"


def to_markdown(packet: Packet) -> str:
    repo, task, gates = packet["repo"], packet["task_state"], packet["verification"]
    session, summary, consulted = (packet.get(key) or {} for key in ("session", "summary", "consulted"))
    todos = [f"{state}: {item}" for state, items in packet.get("todos", {}).items() for item in items]
    sections = (
        ("# Hermes Handoff Packet", ""),
        (
            "## Metadata",
            _facts(
                {
                    "Schema version": packet["schema_version"],
                    "Created": packet["created_at"],
                    "Source": packet["source"],
                    "Session": session.get("id"),
                    "Model summary": ". ".join(filter(None, (summary.get("status"), summary.get("reason")))),
                }
            ),
        ),
        ("## Current Goal", markdown_text(packet["current_goal"])),
        ("## Standing Rules", _optional(_dated(r) for r in packet.get("rules", ()) if r["weight"] >= LIKELY)),
        (
            "## Repo State",
            _facts(
                {
                    key.capitalize(): repo.get(key)
                    for key in ("path", "branch", "head", "operation", "problem")
                }
            ),
        ),
        ("### Git Status", fenced(repo["status_short"]) if repo["status_short"] else _NONE),
        ("### Changed Files", _bullets(f"{c['status']}: {c['path']}" for c in repo["changed_files"])),
        (
            "### Changed by the Agent",
            _optional(f"{f['action']}: {f['path']}" for f in packet.get("files_changed", ())),
        ),
        ("## Task State", ""),
        ("### Completed Work", _bullets(task["completed_work"])),
        ("### In Progress", markdown_text(task["in_progress"]) or _NONE),
        ("### To-dos", _optional(todos)),
        ("### Known Blockers", _bullets(task["known_blockers"])),
        ("### Do Not Touch", _bullets(task["do_not_touch"])),
        ("### Next Recommended Task", markdown_text(task["next_recommended_task"]) or _NONE),
        ("### Made or Sent", _optional(f"{a['kind']}: {a['text']}" for a in packet.get("actions", ()))),
        ("### Decisions", _optional(packet.get("decisions", ()))),
        (
            "### Dead Ends",
            _optional(f"{d['text']} (session {d['session_id']})" for d in packet.get("dead_ends", ())),
        ),
        ("### Skills", _optional(packet.get("skills", ()))),
        ("### Consulted", _optional((*consulted.get("files", ()), *consulted.get("urls", ())))),
        ("## Verification", ""),
        ("### Verified Gates", _bullets(gates["verified_gates"])),
        ("### Failing Gates", _bullets(gates["failing_gates"])),
        ("### Not Run Gates", _bullets(gates["not_run_gates"])),
        (
            "### Unsupported Claims",
            _optional(f"{c['claim']} ({c['reason']})" for c in packet.get("unsupported_claims", ())),
        ),
        ("## Safety", _facts({"Redaction count": str(packet["safety"]["redaction_count"]), "Blocked": "no"})),
        ("## Resume Prompt", fenced(packet["resume_prompt"])),
    )
    return (
        "\n\n".join(f"{heading}\n\n{body}".rstrip() for heading, body in sections if body is not None) + "\n"
    )


def _bullets(items: Iterable[str]) -> str:
    return _optional(items) or f"- {_NONE}"


def _optional(items: Iterable[str]) -> str | None:
    return "\n".join(f"- {markdown_text(item)}" for item in items) or None


def _facts(facts: Mapping[str, Any]) -> str:
    return _bullets(f"{name}: {value}" for name, value in facts.items() if value)


def _dated(entry: Mapping[str, Any]) -> str:
    return f"{entry['text']} ({entry['at'][:10]})" if entry["at"] else str(entry["text"])
