"""Approaches that were given up."""

import re
from collections.abc import Iterator, Sequence

from hermes_common.conversation.messages import Message
from hermes_common.languages.talk import sentences, without_code

_DEAD_END = re.compile(
    r"\b(?:(?:did|wo|would|will)(?: not|n['’]t) (?:work|help|scale)|dead.end|ruled (?:\w+ )?out"
    r"|(?:was|were|we|i) (?:rejected|abandoned|dropped)(?! with)|rejected (?:\w+ ){1,3}(?:because|for|as)"
    r"|(?:gave|giving) up on|abandoning|not (?:viable|an option|feasible)|no good|decided against"
    r"|(?:i|we) (?:already )?tried [^.]{3,120}(?:but|and it)"
    r"|(?:failed|n['’]t work)[^.]{0,120}\b(?:switch(?:ing|ed)|instead|falling back))"
    r"|行不通|不可行|[试試][过過].{0,30}(?:但|不行|[没沒]用)|放[弃棄]了|被否[决決]"
)
_LONGEST = 300


def dead_ends(messages: Sequence[Message]) -> Iterator[tuple[Message, str]]:
    """With the next sentence when this one gives no reason."""
    spoken = [m for m in messages if m.kind in ("person", "answer", "agent") and m.text]
    for number, message in enumerate(spoken):
        parts = sentences(without_code(message.text)) if _DEAD_END.search(message.text.lower()) else []
        for i, sentence in enumerate(parts):
            cue = _DEAD_END.search(sentence.lower())
            # "It didn't work" from the user reports a bug, and names no approach.
            complaint = cue and cue[0].endswith("work") and (number < 3 or len(sentence) < 30)
            if cue and not (complaint and message.kind == "person") and not sentence.endswith(("?", "？")):
                explained = re.search(r"(?i)because|due to|since|\bfor\b|[:;，]|, ", sentence)
                whole = " ".join(parts[i : i + (1 if explained else 2)])
                yield message, whole if len(whole) <= _LONGEST else sentence
