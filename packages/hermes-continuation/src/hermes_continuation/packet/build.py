"""A whole packet, from what was typed and what was found."""

from datetime import datetime, tzinfo
from typing import Any

from ..evidence import rules
from ..evidence.summary import Summary
from . import Packet, state
from .cleaner import Cleaner
from .findings import Findings
from .history import conversation_sections
from .prompt import resume_prompt
from .typed import Typed

SCHEMA_VERSION = "0.2.0"
SOURCE = "hermes-handoff"
_CARRIED = ("dead_ends", "decisions", "skills", "actions", "todos", "files_changed", "verification")


def build_packet(
    typed: Typed,
    found: Findings,
    summary: Summary,
    *,
    packet_id: str,
    now: datetime,
    zone: tzinfo | None = None,
) -> Packet:
    clean, record = Cleaner(), found.record
    packet: Packet = {
        "schema_version": SCHEMA_VERSION,
        "created_at": now.isoformat(),
        "source": SOURCE,
        "packet_id": packet_id,
        "current_goal": state.goal_of(typed, record, clean),
        "repo": state.repo_section(found.project, found.repo, clean),
        "task_state": state.task_section(
            typed, record, found.documents, found.repo, clean, summary.next_step
        ),
        "verification": state.verification_section(typed, record, clean),
        "summary": {"status": summary.status, "reason": summary.reason or None, "dropped": summary.dropped},
        **(conversation_sections(record, typed, summary, zone, clean) if record else {"session": None}),
    }
    boundaries = [
        r["text"]
        for r in packet.get("rules", ())
        if r["weight"] >= rules.LIKELY and rules.is_boundary(r["text"])
    ]
    packet["task_state"]["do_not_touch"] = state.unique([*packet["task_state"]["do_not_touch"], *boundaries])
    packet["safety"] = {"redaction_count": clean.redactions, "blocked": False, "blocked_reason": None}
    packet["resume_prompt"] = resume_prompt(packet)
    return packet


def carried(packet: Packet) -> dict[str, Any]:
    """What the next packet in a chain inherits."""
    session = packet["session"] or {}
    kept = [
        rule
        for rule in packet.get("rules", ())
        if rule["weight"] >= rules.LIKELY or rule["text"] in packet["resume_prompt"]
    ]
    return {
        "goal": packet["current_goal"],
        "rules": kept,
        "do_not_touch": packet["task_state"]["do_not_touch"],
        "session_ids": [*session.get("earlier_ids", ()), *filter(None, [session.get("id")])],
        **{key: packet[key] for key in _CARRIED if key in packet},
    }
