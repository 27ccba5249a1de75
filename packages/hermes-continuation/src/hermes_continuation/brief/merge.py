"""Findings last: through later readings, the user's corrections and a chain of handoffs."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from .finding import Finding, flat

_SINGLE = ("goal", "plan", "next_step")  # a new one replaces the old
_MOST_OF_A_KIND = 30  # rules have no limit


def merged(*groups: Iterable[Finding]) -> tuple[Finding, ...]:
    """In the order given. Of two tellings of one finding, the one that ends it or doubts it wins."""
    found: dict[tuple[object, ...], Finding] = {}
    for finding in (finding for group in groups for finding in group):
        known = found.get(_identity(finding))
        if known is None or _certainty(finding) < _certainty(known):
            found[_identity(finding)] = finding
    drops = [rule for rule in found.values() if rule.ending and rule.ending.by_command]
    return _without_repeats([finding for finding in found.values() if not _is_dropped(finding, drops)])


def superseded(earlier: Sequence[Finding], new: Sequence[Finding]) -> tuple[Finding, ...]:
    """`earlier`, less what a new reading replaces, with `new` after it. A next step lasts one reading."""
    replaced = {finding.kind for finding in new if finding.kind in _SINGLE} | {"next_step"}
    findings = [*(finding for finding in earlier if finding.kind not in replaced), *new]
    kept = []
    for place, finding in enumerate(findings):
        newer = [
            other
            for other in findings[place + 1 :]
            if (other.kind, other.status) == (finding.kind, finding.status)
        ]
        if finding.kind == "rule" or len(newer) < _MOST_OF_A_KIND:
            kept.append(finding)
    return merged(kept)


def in_doubt(finding: Finding) -> Finding:
    """For when the user has said more, and no model has read it. What they typed as a rule stays."""
    return replace(finding, status="possible") if finding.in_force and finding.by == "model" else finding


def ended_once(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    """Where the user dropped a guess and the model ended the same rule, the wider quotation stays."""
    ended = [rule for rule in findings if rule.kind == "rule" and rule.status == "ended"]
    narrower = {
        min(rule, guess, key=lambda quoted: len(quoted.text))
        for guess in ended
        if guess.by == "pattern"
        for rule in ended
        if rule.by == "model" and is_requoted(rule, guess)
    }
    return tuple(finding for finding in findings if finding not in narrower)


def is_requoted(one: Finding, other: Finding) -> bool:
    """They quote the same place of the same message, one perhaps more widely."""
    if not one.message_ids or one.message_ids != other.message_ids or one.session_id != other.session_id:
        return False
    return flat(one.text) in flat(other.text) or flat(other.text) in flat(one.text)


def _identity(finding: Finding) -> tuple[object, ...]:
    if finding.kind == "todo":
        return (finding.kind, flat(finding.text))
    return (finding.kind, flat(finding.text), finding.session_id, finding.message_ids, finding.at)


def _certainty(finding: Finding) -> int:
    return ("ended", "possible", "in_force").index(finding.status)


def _is_dropped(rule: Finding, drops: Sequence[Finding]) -> bool:
    """A later reading may quote a dropped rule more widely or narrowly, or from where it was said again."""
    if rule.kind != "rule" or rule.status == "ended":
        return False
    for drop in drops:
        if is_requoted(rule, drop):
            return True
        said_before = drop.ending is not None and rule.by != "person" and rule.moment <= drop.ending.moment
        if said_before and flat(rule.text) == flat(drop.text):
            return True
    return False


def _without_repeats(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    """Of those in force with the same words, the first stays, unless the user typed a later one."""
    first: dict[tuple[str, str], Finding] = {}
    for finding in findings:
        key = (finding.kind, flat(finding.text).rstrip(".!。"))
        if finding.in_force and (key not in first or finding.by == "person"):
            first[key] = finding
    kept = set(first.values())
    return tuple(finding for finding in findings if not finding.in_force or finding in kept)
