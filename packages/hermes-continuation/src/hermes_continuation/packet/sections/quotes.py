"""What was said: the user's words, and the agent's answers."""

from collections.abc import Sequence

from hermes_common.languages.talk import is_small_talk

from ...brief.finding import Dated, Finding, Quote
from ..cleaner import Cleaner
from ..model import DeadEnd

_MOST_DEAD_ENDS = 300
_MOST_EARLIER_ANSWERS = 12
_EARLIER_ANSWER_CHARS = 3000
_LAST_ANSWER_CHARS = 6000
_WORDS_CHARS = 1_000_000
_JSON_CHARS_PER_QUOTE = 300
_RECENT_WORDS = 20


def latest_that_fit(words: Sequence[Quote]) -> tuple[Quote, ...]:
    kept = []
    room = _WORDS_CHARS
    for quote in reversed(words):
        room -= len(quote.text) + len(quote.answers) + _JSON_CHARS_PER_QUOTE
        if room < 0:
            break
        kept.append(quote)
    return tuple(reversed(kept))


def latest_request(words: Sequence[Quote]) -> Quote | None:
    requests = [quote for quote in words[-_RECENT_WORDS:] if not is_small_talk(quote.text)]
    return next(reversed(requests or words), None)


def last_answer(thread: Sequence[Quote], clean: Cleaner) -> str | None:
    """Or its last remark, where the session stops in the middle of a turn."""
    spoken = [quote for quote in thread if quote.speaker in ("answer", "remark")]
    return clean(spoken[-1].text, _LAST_ANSWER_CHARS) if spoken else None


def earlier_answers(thread: Sequence[Quote], clean: Cleaner) -> tuple[Dated, ...]:
    spoken = [quote for quote in thread if quote.speaker in ("answer", "remark")]
    earlier = [quote for quote in spoken[:-1] if quote.speaker == "answer"]
    return tuple(
        Dated(text=clean(answer.text, _EARLIER_ANSWER_CHARS), at=answer.at, session_id=answer.session_id)
        for answer in earlier[-_MOST_EARLIER_ANSWERS:]
        if not is_small_talk(answer.text)
    )


def dead_ends(findings: Sequence[Finding], words: Sequence[Quote]) -> tuple[DeadEnd, ...]:
    users = {(quote.session_id, quote.message_id) for quote in words}

    def told_by(end: Finding) -> str:
        if end.by == "model":
            return "model"
        return "user" if any((end.session_id, cited) in users for cited in end.message_ids) else "agent"

    standing = [end for end in findings if end.status != "ended"][-_MOST_DEAD_ENDS:]
    return tuple(
        DeadEnd(text=end.text, at=end.at, session_id=end.session_id, by=told_by(end)) for end in standing
    )
