"""A conversation as the quotes that a brief can rest on."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import tzinfo
from hashlib import sha256

from hermes_common.base.clock import local
from hermes_common.conversation.messages import Message
from hermes_common.conversation.steps import Plan
from hermes_common.languages.talk import is_small_talk

from ..evidence.record import SessionRecord
from .finding import Finding, Quote

_BARE_CHARS = 14
_CHOICE_CHARS = 1500  # of the answer that a bare choice picks from
_CONSENT_CHARS = 400  # of the answer that a bare "yes" agrees to
_QUESTION_CHARS = 300
_AGENT_CHARS = 6000
# A lone digit or letter. "I", and in Romance and Slavic languages many small ones, are words.
_LABEL = re.compile(r"(?<![\w.'’-])(?:[1-9]|[A-H]|[a-d](?=\W*$))(?![A-Za-z0-9'’]|\.\w)", re.ASCII)

Clean = Callable[[str, int], str]
WORDS_CHARS = 20_000


@dataclass(frozen=True)
class Quoter:
    record: SessionRecord
    zone: tzinfo | None
    clean: Clean

    def quotes(self) -> Iterator[Quote]:
        """What the agent said is left as it is, since little of it is ever used."""
        plans = {step.message_id: step.deed for step in self.record.steps if not step.failed}
        led_to = self._outcomes()
        last_answer = ""
        for message in self.record.conversation.messages:
            if isinstance(plan := plans.get(message.id), Plan) and plan.text:
                yield self._agents(message, plan.text, is_plan=True)
            if message.kind in ("person", "task"):
                if message.text or message.skill or message.attachments:
                    yield self._request(message, last_answer, led_to.get(message.id))
                last_answer = ""
            elif message.kind in ("answer", "agent") and message.text:
                yield self._agents(message, message.text)
                last_answer = message.text

    def _request(self, message: Message, last_answer: str, worked: bool | None) -> Quote:
        words = f"/{message.skill} {message.text}".strip() if message.skill else message.text
        return Quote(
            text=self.clean(words, WORDS_CHARS),
            at=self._time(message),
            session_id=self.record.session_id,
            message_id=message.id,
            speaker="user" if message.kind == "person" else "task",
            answers=self._answered(message, last_answer),
            attachments=tuple(self.clean(attached.name, _QUESTION_CHARS) for attached in message.attachments),
            in_doubt=message.in_doubt,
            led_to="talk" if worked is None else "work" if worked else "handoff",
        )

    def _agents(self, message: Message, text: str, *, is_plan: bool = False) -> Quote:
        return Quote(
            text=text,
            at=self._time(message),
            session_id=self.record.session_id,
            message_id=message.id,
            speaker="plan" if is_plan else "answer" if self._is_answer(message) else "remark",
        )

    def _is_answer(self, message: Message) -> bool:
        """One that was held back has the substance, where the answer that follows only confirms it."""
        is_last = message is self.record.conversation.messages[-1]
        return message.kind == "answer" or (message.held_back and not is_last)

    def _answered(self, message: Message, last_answer: str) -> str:
        if message.question:
            return self.clean(message.question, _QUESTION_CHARS)
        if not (last_answer and message.text and (is_bare(message.text) or len(message.text) <= _BARE_CHARS)):
            return ""
        if is_choice(message.text):
            return self.clean(last_answer, _CHOICE_CHARS)
        ending = self.clean(last_answer, _AGENT_CHARS)[-_CONSENT_CHARS:]
        return ending.rpartition("\n\n")[2] if "?" in ending or "？" in ending else ""

    def _outcomes(self) -> dict[int, bool]:
        """For each request that led to tool calls: whether any was more than a handoff."""
        calls = {step.message_id: False for step in self.record.steps}
        calls |= {step.message_id: True for step in self.record.work_steps}
        outcomes: dict[int, bool] = {}
        request = 0
        for message in self.record.conversation.messages:
            if message.kind in ("person", "task") and not message.question:
                request = message.id
            if message.id in calls:
                outcomes[request] = outcomes.get(request, False) or calls[message.id]
        return outcomes

    def _time(self, message: Message) -> str | None:
        return time_text(message.at, self.zone) if message.at else None


def time_text(moment: float, zone: tzinfo | None) -> str:
    return local(moment, zone).isoformat(timespec="seconds")


def is_choice(text: str) -> bool:
    """A few words that pick by letter or number: "B", "1-2", "go with B"."""
    return len(text) <= 2 * _BARE_CHARS and (len(text) == 1 or _LABEL.search(text) is not None)


def is_bare(text: str) -> bool:
    """It names no subject of its own."""
    one_word = text.isascii() and len(text) <= _BARE_CHARS and " " not in text
    return one_word or is_choice(text) or is_small_talk(text)


def digest(quotes: Sequence[Quote], inherited: Sequence[Finding] = ()) -> str:
    found = sha256()
    for finding in inherited:
        found.update(f"{finding.text}\0".encode("utf-8", "replace"))
    for quote in quotes:
        found.update(f"{quote.session_id} {quote.message_id} {quote.text}\0".encode("utf-8", "replace"))
    return found.hexdigest()
