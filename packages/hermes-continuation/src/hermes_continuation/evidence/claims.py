"""Success that the agent claimed, and that its tool record doesn't bear out."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from hermes_common.conversation.messages import Message
from hermes_common.languages.talk import sentences, without_code

from .record import SessionRecord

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


@dataclass(frozen=True)
class _Proof:
    """Something in the record that bears on one kind of claim."""

    step: int
    kind: str
    holds: bool


def unsupported_claims(record: SessionRecord) -> dict[str, list[str]]:
    """Each claim that the record up to that moment doesn't bear out, with what is lacking."""
    pending = _proofs(record)
    proven: dict[str, bool] = {}
    found: dict[str, list[str]] = {}
    for message in record.conversation.said("answer", "agent"):
        while pending and record.steps[pending[-1].step].message_id < message.id:
            proof = pending.pop()
            proven[proof.kind] = proof.holds
        for kind in _CLAIMS:
            if _is_proven(kind, proven):
                continue
            lack = f"passing {kind}" if kind in ("test", "check") else kind
            for sentence in _claims_in(message, kind):
                lacks = found.setdefault(sentence, [])
                if lack not in lacks:
                    lacks.append(lack)
    return found


def _proofs(record: SessionRecord) -> list[_Proof]:
    """Newest first. Within one command line, the first of a kind has the last word."""
    proofs = [
        _Proof(run.position.step, "test" if run.is_test else "check", holds=run.status == "passed")
        for run in record.runs
    ]
    proofs += [_Proof(effect.step, effect.kind, holds=True) for effect in record.side_effects]
    return sorted(proofs, key=lambda proof: proof.step, reverse=True)


def _is_proven(kind: str, proven: Mapping[str, bool]) -> bool:
    """Where no other check ran, passing tests bear out that "the checks pass"."""
    if kind == "check" and kind not in proven:
        return proven.get("test", False)
    return proven.get(kind, False)


def _claims_in(message: Message, kind: str) -> Iterator[str]:
    text = message.text.lower()
    if not (any(cue in text for cue in _CUES[kind]) and re.search(_CLAIMS[kind], text)):
        return
    for sentence in sentences(without_code(message.text)):
        if re.search(_CLAIMS[kind], sentence.lower()) and not re.search(_HEDGE, sentence.lower()):
            yield sentence
