"""The sections that come from the conversation."""

from collections.abc import Iterable, Sequence
from datetime import tzinfo
from typing import Any

from hermes_common.clock import local
from hermes_common.history.model import Message
from hermes_common.talk import is_small_talk

from ..evidence import rules, statements, work
from ..evidence.record import Record
from ..evidence.summary import Summary
from .cleaner import Cleaner
from .state import open_todos, unique, unsupported
from .typed import Typed

_MOST_RULES = 200
_MOST_ITEMS = 300
_MOST_FILES = 2000
_MOST_REPORTS = 12
_WORDS_CHARS = 1_000_000

Entry = dict[str, Any]


def rules_of(record: Record, zone: tzinfo | None, clean: Cleaner) -> list[Entry]:
    """Inherited ones, then this conversation's, in the order they were said."""
    found = {rule["text"].casefold(): rule for rule in record.inherited.get("rules", ())}
    texts = {clean(message.text): message for message in record.words}
    for text, message in sorted(texts.items(), key=lambda item: item[1].at):
        for rule, weight in rules.find_rules(text):
            found.pop(rule.casefold(), None)
            found[rule.casefold()] = _said(rule, message, record, zone) | {"weight": round(weight, 2)}
    weights = sorted((rule["weight"] for rule in found.values()), reverse=True)
    least = weights[:_MOST_RULES][-1] if weights else 0
    return [rule for rule in found.values() if rule["weight"] >= least][-2 * _MOST_RULES :]


def conversation_sections(
    record: Record, typed: Typed, summary: Summary, zone: tzinfo | None, clean: Cleaner
) -> Entry:
    conversation, steps = record.conversation, record.steps
    session, actions = conversation.session, list(work.actions(steps))
    answers = conversation.said("answer")[-_MOST_REPORTS - 1 :]
    words = _latest_that_fit([_said(clean(m.text), m, record, zone) for m in record.words])
    requests = [entry for entry in words[-20:] if not is_small_talk(entry["text"])]
    runs = [check for _, _, check in record.runs]
    claims = statements.unsupported_claims(conversation.messages, runs, actions)
    claims += [(claim, "the tool record has no such pass") for claim in unsupported(typed, record)]
    files = {file["path"]: file["action"] for file in record.inherited.get("files_changed", ())}
    files |= {clean(path, 400): action for path, action in list(record.changed_files.items())[-_MOST_FILES:]}
    dead_ends = [
        *record.inherited.get("dead_ends", ()),
        *(
            _said(clean(text, 400), m, record, zone) | {"by": "user" if m.kind == "person" else "agent"}
            for m, text in statements.dead_ends(conversation.messages)
        ),
        *({"text": text, "at": None, "session_id": session.id, "by": "model"} for text in summary.dead_ends),
    ]
    read = (use.path for uses in record.uses for use in uses if use.path not in record.changed_files)
    skills = (
        *record.inherited.get("skills", ()),
        *(m.skill for m in conversation.messages),
        *work.skills(steps),
    )
    done = [
        *record.inherited.get("actions", ()),
        *({"kind": a.kind, "text": clean(a.text, 240)} for a in actions),
    ]

    def latest(items: Iterable[str]) -> list[str]:
        return [clean(item, 400) for item in unique(items)[-_MOST_ITEMS:]]

    return {
        "session": {
            "id": clean(session.id, 200),
            "title": session.title and clean(session.title, 200),
            "source": clean(session.source, 200),
            "earlier_ids": [*record.inherited.get("session_ids", ()), *conversation.lineage],
        },
        "earlier_goals": [clean(goal, 400) for goal in record.goals[:-1][-5:]],
        "latest_request": next(reversed(requests or words), None),
        "last_answer": clean(answers[-1].text, 6000) if answers else None,
        "earlier_answers": [
            _said(clean(m.text, 3000), m, record, zone) for m in answers[:-1] if not is_small_talk(m.text)
        ],
        "user_words": words,
        "user_words_omitted": len(record.words) - len(words),
        "rules": rules_of(record, zone, clean),
        "todos": {state: [clean(item, 400) for item in items] for state, items in open_todos(record).items()},
        "files_changed": [{"path": path, "action": action} for path, action in files.items()][-_MOST_FILES:],
        "actions": list({action["text"]: action for action in done}.values())[-_MOST_ITEMS:],
        "consulted": {"files": latest(read), "urls": latest(work.urls(steps))},
        "skills": latest(skills),
        "unsupported_claims": [{"claim": clean(claim, 240), "reason": why} for claim, why in claims[-20:]],
        "dead_ends": list({entry["text"].casefold(): entry for entry in reversed(dead_ends)}.values())[::-1][
            :_MOST_ITEMS
        ],
        "decisions": unique([*record.inherited.get("decisions", ()), *summary.decisions])[-30:],
    }


def _said(text: str, message: Message, record: Record, zone: tzinfo | None) -> Entry:
    at = local(message.at, zone).isoformat(timespec="seconds") if message.at else None
    return {"text": text, "at": at, "session_id": record.conversation.session.id}


def _latest_that_fit(entries: Sequence[Entry]) -> list[Entry]:
    room = _WORDS_CHARS
    return [entry for entry in reversed(entries) if (room := room - len(entry["text"]) - 150) >= 0][::-1]
