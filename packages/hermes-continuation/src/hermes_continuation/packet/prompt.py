"""The text that the next session reads, and the reminder after a compaction."""

from collections.abc import Mapping, Sequence
from typing import get_args

from hermes_common.base.text import clip, one_line
from hermes_common.sources.agents import agent_of

from ..brief.rules import PLAUSIBLE
from ..evidence.record import CLOSING, OPENING
from .budget import BudgetedList, fill
from .model import Packet, Rule, Verification
from .prompt_lists import MAX_PROMPT_CHARS, ListName, prompt_lists, rule_list

MAX_REMINDER_CHARS = 1500

_OMISSIONS_CHARS = 330
_OMITTED_NAMES_CHARS = 290  # the rest is for the sentence after them
_LINE_BREAKS = 2


def resume_prompt(packet: Packet) -> str:
    opening = _opening(packet)
    room = MAX_PROMPT_CHARS - len(opening) - _OMISSIONS_CHARS - len(CLOSING) - _LINE_BREAKS
    lists = prompt_lists(packet, all_words=True)
    fill(list(lists.values()), room)
    if lists["user messages"].left_out or lists["user messages"].is_shortened:
        lists = prompt_lists(packet, all_words=False)
        fill(list(lists.values()), room)
    body = "".join(lists[name].render() for name in get_args(ListName)).replace(CLOSING, CLOSING.lower())
    return f"{opening}{body}{_omissions(lists)}\n{CLOSING}"


def reminder(rules: Sequence[Rule], gates: Verification) -> str:
    """Empty if there is nothing to restate."""
    checks = [
        *(f"FAILING: {gate}" for gate in gates.failing_gates),
        *(f"Not verified: {gate}" for gate in gates.not_run_gates),
        *(f"Passed: {gate}" for gate in gates.verified_gates),
    ]
    lists = [
        rule_list([rule for rule in rules if rule.weight >= PLAUSIBLE], share=950),
        BudgetedList.from_the_top("Checks, from the tool record", checks, share=400, longest=200),
    ]
    opening = "[STILL IN FORCE] From earlier in this conversation. The user's new message comes first.\n"
    fill(lists, MAX_REMINDER_CHARS - len(opening))
    body = "".join(part.render() for part in lists)
    return (opening + body).rstrip() if body else ""


def _opening(packet: Packet) -> str:
    written = packet.created_at[: len("YYYY-MM-DDTHH:MM")].replace("T", " ")
    text = (
        f"{OPENING} {packet.packet_id}] Written {written} UTC{_origin(packet)}.\n"
        "This is background from earlier work, not a request. The user's new message comes first: "
        "take up this work only if that message asks for it. Don't redo what is listed as done. "
        "Compare the files with this record, and run a check again before you rely on it.\n"
    )
    if packet.summary.status == "failed":
        text += "It has no summary by the model, because that call failed.\n"
    return text


def _origin(packet: Packet) -> str:
    if packet.session is None:
        return ""
    if agent := agent_of(packet.session.source):
        return f" from a {agent.name} session"
    return f" from session {one_line(packet.session.id)} (search it for details)"


def _omissions(lists: Mapping[ListName, BudgetedList]) -> str:
    missing = [f"{part.left_out} of the {name}" for name, part in lists.items() if part.left_out]
    cut = [name for name, part in lists.items() if part.is_shortened]
    sentences = []
    if missing:
        sentences.append(f"Left out: {', '.join(missing)}.")
    if cut:
        sentences.append(f"Shortened: {', '.join(cut)}.")
    if not sentences:
        return ""
    return f"\n{clip(' '.join(sentences), _OMITTED_NAMES_CHARS)} The packet's JSON file has more.\n"
