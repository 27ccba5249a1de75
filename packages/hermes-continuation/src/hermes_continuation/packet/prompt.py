"""The text that the next session reads."""

from collections.abc import Mapping, Sequence

from hermes_common.base.text import clip, one_line

from ..evidence.record import CLOSING, OPENING
from .budget import BudgetedList, fill
from .model import Brief, Packet
from .prompt_brief import BriefLists
from .prompt_record import RecordLists
from .prompt_words import WordList

MAX_PROMPT_CHARS = 8000

_OMISSIONS_CHARS = 220
_OMITTED_NAMES_CHARS = 170  # the rest is for the words around them
_WORDS_CHARS = 4300
_WORDS_BESIDE_A_READING = 1300
_STEPS_CHARS = 700
_STEPS_BESIDE_A_READING = 1800
_MORE_EARLIER_ANSWERS_CHARS = 2000  # beyond their share, since with no reading they alone hold some facts
# The lists that get room before the user's words do, and so before the rest.
_FIRST_IN_LINE = ("goal", "focus", "rules", "boundaries", "open items", "next task", "failing checks")
_FIRST_WITH_NO_READING = (*_FIRST_IN_LINE, "files", "user messages")
_NOT_BESIDE_A_READING = ("earlier answers", "references")


def resume_prompt(packet: Packet) -> str:
    """`packet` must have a brief."""
    brief = packet.brief or Brief()
    opening = _opening(packet, brief)
    understood = is_understood(packet)
    lists = _lists(packet, brief, understood=understood)
    room = MAX_PROMPT_CHARS - len(opening) - _OMISSIONS_CHARS - len(CLOSING) - 1
    if understood:  # the others keep to their shares, so that the brief isn't buried
        lists = {name: part for name, part in lists.items() if name not in _NOT_BESIDE_A_READING}
        fill(_in_line(lists, _FIRST_IN_LINE), room, growing=[lists[name] for name in _FIRST_IN_LINE])
    else:
        useful = {name: part for name, part in lists.items() if name not in _NOT_BESIDE_A_READING}
        growing = _in_line(useful, (*_FIRST_WITH_NO_READING, "last answer"))
        fill(_in_line(lists, _FIRST_WITH_NO_READING), room, growing=growing)
        left = room - sum(len(part.render()) for part in lists.values())
        lists["earlier answers"].grow(min(left, _MORE_EARLIER_ANSWERS_CHARS))
    body = "".join(part.render() for part in lists.values()).replace(CLOSING, CLOSING.lower())
    return f"{opening}{body}{_omissions(lists)}\n{CLOSING}"


def is_understood(packet: Packet) -> bool:
    """A model has read all of the conversation, and has missed no rule that we know of."""
    brief = packet.brief
    if brief is None or brief.unread or packet.summary.status != "written":
        return False
    return not any(dropped.kind in ("goal", "rule", "scope", "ending") for dropped in brief.dropped)


def _lists(packet: Packet, brief: Brief, *, understood: bool) -> dict[str, BudgetedList]:
    """In reading order, by what the prompt calls each when it leaves some out."""
    said = BriefLists(packet, brief)
    done = RecordLists(packet)
    share = _WORDS_BESIDE_A_READING if understood else _WORDS_CHARS
    words = WordList(packet, said.goal_quote, share, only_weighty=understood)
    return {
        "goal": said.goal(words.goal),
        "earlier goal": said.earlier_goal(),
        "focus": said.focus(),
        "open items": said.open_items(),
        "next task": said.next_task(),
        "rules": said.rules(),
        "boundaries": said.boundaries(),
        "plan": said.plan(),
        "decisions": said.decisions(),
        "facts": said.facts(),
        "dead ends": said.dead_ends(),
        "user messages": words,
        "attachments": done.attachments(),
        "last answer": done.last_answer(),
        "last steps": done.open_turn(_STEPS_BESIDE_A_READING if understood else _STEPS_CHARS),
        "failing checks": done.failing_checks(),
        "unverified checks": done.unverified_checks(),
        "passed checks": done.passed_checks(),
        "claims": done.claims(),
        "jobs": done.jobs(),
        "repository": done.repository(),
        "files": done.files(),
        "actions": done.actions(),
        "finished work": said.finished_work(),
        "subagents": done.subagents(),
        "skills": done.skills(),
        "earlier answers": done.earlier_answers(),
        "references": done.references(),
    }


def _in_line(lists: Mapping[str, BudgetedList], first: Sequence[str]) -> list[BudgetedList]:
    """Those named `first`, and then the rest."""
    return [lists[name] for name in dict.fromkeys([*first, *lists])]


def _opening(packet: Packet, brief: Brief) -> str:
    written = packet.created_at[: len("YYYY-MM-DDTHH:MM")].replace("T", " ")
    sentences = [
        "This is background from earlier work, not a request. The user's new message comes first: "
        "take up this work only if that message asks for it. Don't redo what is listed as done, "
        "and run a check again before you rely on it."
    ]
    if brief.language:
        sentences.append(f"The user writes in {one_line(brief.language)}.")
    if parts := _read_by_a_model(packet):
        sentences.append(f"A model's reading gave the {parts}.")
    if packet.summary.status == "failed":
        sentences.append("It has no summary by the model of the latest messages, because that call failed.")
    return f"{OPENING} {packet.packet_id}] Written {written} UTC{_origin(packet)}.\n{' '.join(sentences)}\n"


def _read_by_a_model(packet: Packet) -> str:
    """Names the parts that are its paraphrase, such as "goal, open items and facts"."""
    parts = {
        "goal": packet.findings("goal")[-1:],
        "open items": packet.findings("open"),
        "next task": packet.findings("next_step")[-1:],
        "plan": packet.findings("plan")[-1:],
        "decisions": packet.findings("decision"),
        "facts": packet.findings("fact"),
        "dead ends": packet.findings("dead_end"),
    }
    names = [name for name, found in parts.items() if {finding.by for finding in found} == {"model"}]
    if len(names) > 1:
        return f"{', '.join(names[:-1])} and {names[-1]}"
    return names[0] if names else ""


def _origin(packet: Packet) -> str:
    if packet.session is None:
        return ""
    if packet.session.agent:
        return f" from a {one_line(packet.session.agent)} session"
    return f" from session {one_line(packet.session.id)} (search it for details)"


def _omissions(lists: Mapping[str, BudgetedList]) -> str:
    missing = [f"{part.left_out} of the {name}" for name, part in lists.items() if part.left_out]
    if not missing:
        return ""
    names = clip(", ".join(missing), _OMITTED_NAMES_CHARS)
    return f"\nLeft out: {names}. The packet's JSON file has more.\n"
