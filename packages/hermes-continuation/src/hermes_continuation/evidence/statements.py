"""Sentences worth lifting out: success that was only claimed, and approaches that were given up."""

import re
from collections.abc import Iterator, Sequence

from hermes_common.history.model import Message
from hermes_common.patterns import lazy
from hermes_common.talk import sentences, without_code

from .checks import Check
from .work import Action

_CLAIMS = {
    "test": r"\b(?:tests?|suite|specs?)\b[^.]{0,40}\b(?:pass(?:ed|es|ing)?|green|succeed\w*)\b|\b\d+ passed\b"
    r"|[测測][试試].{0,8}通[过過]",
    "check": r"\b(?:build|lint\w*|type.?check\w*|checks)\b[^.]{0,25}\b(?:pass(?:ed|es|ing)?|clean|succeed\w*"
    r"|green)\b",
    "commit": r"\bcommitted\b(?! to (?!main|master|the))|已[经經]?提交|提交了",
    "push": r"\bpushed\b(?! back)|已[经經]?推送",
    "pull request": r"\b(?:opened|created|merged) (?:a |the )?(?:pr"
    r"|pull request)\b|\bpr #?\d+ is (?:up|open)",
}
_CUES = {
    "test": ("pass", "green", "succe", "通"),
    "check": ("build", "lint", "check"),
    "commit": ("committed", "提交"),
    "push": ("pushed", "推送"),
    "pull request": ("pr ", "pr.", "pr#", "pull request"),
}
_HEDGE = (
    r"\b(?:not|if|once|until|when|should|will|would|to (?:make|get|see|check)|let me|whether|fail(?:s|ed"
    r"|ing))\b|n['’]t|\?|[没沒未]|如果"
)
_DEAD_END = lazy(
    r"\b(?:(?:did|wo|would|will)(?: not|n['’]t) (?:work|help|scale)|dead.end|ruled (?:\w+ )?out"
    r"|(?:was|were|we|i) (?:rejected|abandoned|dropped)(?! with)|rejected (?:\w+ ){1,3}(?:because|for|as)"
    r"|(?:gave|giving) up on|abandoning|not (?:viable|an option|feasible)|no good|decided against"
    r"|(?:i|we) (?:already )?tried [^.]{3,120}(?:but|and it)"
    r"|(?:failed|n['’]t work)[^.]{0,120}\b(?:switch(?:ing|ed)|instead|falling back))"
    r"|行不通|不可行|[试試][过過].{0,30}(?:但|不行|[没沒]用)|放[弃棄]了|被否[决決]"
)
_LONGEST = 300


def unsupported_claims(
    messages: Sequence[Message], checks: Sequence[Check], actions: Sequence[Action]
) -> list[tuple[str, str]]:
    """Each claim that the record up to that moment doesn't bear out, with what is lacking."""
    events = [(c.step, "test" if c.is_test else "check", c.status == "passed") for c in checks]
    events = sorted([*events, *((a.step, a.kind, True) for a in actions)], key=lambda event: -event[0])
    supported: dict[str, bool] = {}
    found: dict[str, dict[str, None]] = {}
    steps = 0
    for message in messages:
        while events and events[-1][0] < steps:
            _, kind, supported[kind] = events.pop()
        steps += len(message.calls)
        if not message.text or message.kind not in ("answer", "agent"):
            continue
        text = message.text.lower()
        for kind, pattern in _CLAIMS.items():
            backed = supported.get(kind, kind == "check" and supported.get("test"))
            if not backed and any(cue in text for cue in _CUES[kind]) and re.search(pattern, text):
                for sentence in sentences(without_code(message.text)):
                    if re.search(pattern, sentence.lower()) and not re.search(_HEDGE, sentence.lower()):
                        found.setdefault(sentence, {})[
                            f"passing {kind}" if kind in ("test", "check") else kind
                        ] = None
    return [
        (claim, f"the tool record has no {' or '.join(lacks)} before it") for claim, lacks in found.items()
    ]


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
