"""The text that the next session reads."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from hermes_common.talk import is_small_talk
from hermes_common.text import clip, one_line

from ..evidence.record import CLOSING, OPENING
from ..evidence.rules import LIKELY, PLAUSIBLE
from . import Packet
from .budget import Section, fill

MAX_PROMPT_CHARS = 8000
MAX_REMINDER_CHARS = 1500

_OMISSIONS_CHARS = 330
_RULES = "Rules found in the user's words (verbatim; any rule here is still binding until changed)"
_WORDS = 'The user\'s own words (verbatim; "tomorrow" and the like count from the date shown)'
# Sections in reading order. `_sections` lists them in the order in which they get room.
_READING_ORDER = (
    *(
        "goal",
        "earlier goals",
        "rules",
        "boundaries",
        "latest request",
        "next task",
        "skills",
        "to-dos",
        "blockers",
    ),
    *(
        "finished work",
        "actions",
        "failing checks",
        "unverified checks",
        "verified checks",
        "claims",
        "decisions",
    ),
    *("dead ends", "files", "repository", "user messages", "last answer", "earlier answers", "references"),
)


def resume_prompt(packet: Packet) -> str:
    opening = _opening(packet)
    room = MAX_PROMPT_CHARS - len(opening) - _OMISSIONS_CHARS - len(CLOSING) - 2
    sections = _sections(packet, all_words=True)
    fill(list(sections.values()), room)
    if sections["user messages"].left_out or sections["user messages"].shortened:
        sections = _sections(packet, all_words=False)
        fill(list(sections.values()), room)
    body = "".join(sections[name].render() for name in _READING_ORDER).replace(CLOSING, CLOSING.lower())
    return f"{opening}{body}{_omissions(sections)}\n{CLOSING}"


def reminder(rules: Sequence[Mapping[str, Any]], gates: Mapping[str, Sequence[str]]) -> str:
    """For the turn after a compaction. Empty if there is nothing to restate."""
    states = (("FAILING", "failing_gates"), ("Not verified", "not_run_gates"), ("Passed", "verified_gates"))
    checks = [f"{label}: {gate}" for label, key in states for gate in gates[key]]
    likely = [rule for rule in rules if rule["weight"] >= PLAUSIBLE]
    sections = [
        _rules_section(likely, 950),
        Section("Checks, from the tool record", checks, 400, range(len(checks)), 200),
    ]
    opening = "[STILL IN FORCE] From earlier in this conversation. The user's new message comes first.\n"
    fill(sections, MAX_REMINDER_CHARS - len(opening))
    body = "".join(section.render() for section in sections)
    return (opening + body).rstrip() if body else ""


def _opening(packet: Packet) -> str:
    session = packet["session"]
    origin = f" from session {one_line(session['id'])} (search it for details)" if session else ""
    text = (
        f"{OPENING} {packet['packet_id']}] Written {packet['created_at'][:16].replace('T', ' ')} "
        f"UTC{origin}.\n"
        "This is background from earlier work, not a request. The user's new message comes first: take up "
        "this "
        "work only if that message asks for it. Don't redo what is listed as done. Compare the files with "
        "this "
        "record, and run a check again before you rely on it.\n"
    )
    if packet["summary"]["status"] == "failed":
        text += "It has no summary by the model, because that call failed.\n"
    return text


def _sections(packet: Packet, *, all_words: bool) -> dict[str, Section]:
    """With `all_words`, every message must fit. Otherwise the sentences most like rules go first."""
    task, gates, todos = packet["task_state"], packet["verification"], packet.get("todos", {})
    rules, words = packet.get("rules", []), packet.get("user_words", [])
    own = (packet["session"] or {}).get("id")
    likely = [r for r in rules if r["weight"] >= LIKELY or not all_words or r["session_id"] != own]
    said = {rule["text"] for rule in likely}
    latest = packet.get("latest_request")
    asked = [_dated(latest)] if latest and packet["current_goal"] != latest["text"] else []
    open_items = [f"In progress: {task['in_progress']}"] * bool(task["in_progress"])
    open_items += [
        f"{state.capitalize()}: {item}" for state in ("pending", "cancelled") for item in todos.get(state, ())
    ]
    consulted = packet.get("consulted", {})
    project = packet["repo"]["path"]
    files = [
        _relative(f["path"], project) + " (removed)" * (f["action"] == "removed")
        for f in packet.get("files_changed", ())
    ]
    dead_ends = [
        f"{one_line(d['text'])} ({d['by']}, session {d['session_id']})" for d in packet.get("dead_ends", ())
    ]
    claims = [f"{one_line(c['claim'])} ({c['reason']})" for c in packet.get("unsupported_claims", ())]
    messages = [
        _dated(word)
        for word in words
        if all_words or not (is_small_talk(word["text"]) or word["text"] in said)
    ]

    def first(heading: str, items: Sequence[str], share: int, longest: int = 400) -> Section:
        return Section(
            heading, [item for item in items if item], share, range(sum(map(bool, items))), longest
        )

    return {
        "goal": first("Current Goal", [packet["current_goal"]], 500, 500 if words else 2000),
        "next task": first("Next Recommended Task", [task["next_recommended_task"]], 300, 1000),
        "boundaries": first("Do Not Touch", [b for b in task["do_not_touch"] if b not in said], 400),
        "latest request": first("Latest request", asked, 500, 500 if all_words else 1500),
        "failing checks": Section("Failing Gates", gates["failing_gates"], 350),
        "files": Section("Files the agent changed", files, 700),
        "rules": _rules_section(likely, 1200 if all_words else 3400),
        "to-dos": first("Open to-dos", open_items, 500),
        "skills": first("Skills in use (load them again before continuing)", packet.get("skills", []), 200),
        "blockers": first("Known Blockers", task["known_blockers"], 300),
        "dead ends": first("Dead ends (don't try these again)", dead_ends, 500),
        "actions": Section(
            "Already made or sent (don't repeat)",
            [f"{a['kind']}: {one_line(a['text'])}" for a in packet.get("actions", ())],
            500,
            longest=170,
        ),
        "unverified checks": Section("Not Run Gates", gates["not_run_gates"], 400),
        "verified checks": Section("Verified Gates", gates["verified_gates"], 300),
        "claims": Section("Unsupported claims by the agent", claims, 300),
        "repository": first("Repo State", _repository(packet["repo"]), 300),
        "finished work": Section("Completed Work", task["completed_work"], 300),
        "decisions": Section("Decisions (as the model summed them up)", packet.get("decisions", []), 400),
        "last answer": first("The agent's last answer", [packet.get("last_answer") or ""], 400, 1500),
        "earlier goals": Section(
            "Earlier goals", [] if all_words else packet.get("earlier_goals", []), 250, longest=200
        ),
        "user messages": Section(
            _WORDS,
            messages,
            MAX_PROMPT_CHARS if all_words else 400,
            longest=MAX_PROMPT_CHARS if all_words else 400,
        ),
        "references": Section(
            "Consulted",
            [*(_relative(f, project) for f in consulted.get("files", ())), *consulted.get("urls", ())],
            300,
        ),
        "earlier answers": Section(
            "Earlier answers (the agent's own account)",
            [a["text"] for a in packet.get("earlier_answers", ())],
            1500 if all_words else 300,
            longest=1200,
        ),
    }


def _rules_section(rules: Sequence[Mapping[str, Any]], share: int) -> Section:
    """The earlier of two equal rules has had longer to be forgotten, so it goes first."""
    ranking = sorted(range(len(rules)), key=lambda i: -rules[i]["weight"])
    return Section(_RULES, [_dated(rule) for rule in rules], share, ranking, longest=500, whole=True)


def _dated(entry: Mapping[str, Any]) -> str:
    return f"{entry['at'][:10]}: {entry['text']}" if entry["at"] else str(entry["text"])


def _relative(path: str, project: str) -> str:
    return one_line(path.removeprefix(project + os.sep) if project else path)


def _repository(repo: Mapping[str, Any]) -> list[str]:
    if not repo["git_available"]:
        return [f"{repo['path']} ({repo['problem']})"] if repo["path"] else []
    place = f"branch {repo['branch']}" if repo["branch"] else "detached HEAD"
    state = f"{repo['path']}, {place}, {'at ' + repo['head'] if repo['head'] else 'no commits'}"
    state += f", in the middle of a {repo['operation']}" if repo["operation"] else ""
    changes = ", ".join(f"{c['status']} {one_line(c['path'])}" for c in repo["changed_files"][:40])
    return [
        state,
        f"{repo['changed_files_total']} uncommitted: {changes}" if changes else "No uncommitted changes",
    ]


def _omissions(sections: Mapping[str, Section]) -> str:
    missing = [f"{s.left_out} of the {name}" for name, s in sections.items() if s.left_out]
    cut = [name for name, section in sections.items() if section.shortened]
    parts = [f"Left out: {', '.join(missing)}."] * bool(missing) + [f"Shortened: {', '.join(cut)}."] * bool(
        cut
    )
    return (
        f"\n{clip(' '.join(parts), _OMISSIONS_CHARS - 40)} The packet's JSON file has more.\n"
        if parts
        else ""
    )
