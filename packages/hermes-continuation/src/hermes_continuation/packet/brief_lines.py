"""Findings and quotes, a line each."""

from hermes_common.base.text import one_line

from ..brief.finding import Dated, Finding, Quote

MAY_HAVE_CHANGED = " (the user's later words may have changed this)"
_WAITING = {"user": "Waiting for the user", "agent": "For the agent", "": "Open"}
_WAS_WAITING = {"user": "Was waiting for the user", "agent": "Was for the agent", "": "Was open"}


def dated(entry: Dated, text: str) -> str:
    return f"{entry.date}: {text}" if entry.date else text


def rule_line(rule: Finding) -> str:
    text = f"{rule.text} [scope: {rule.scope}]" if rule.scope else rule.text
    return dated(rule, text)


def ended_line(rule: Finding) -> str:
    if rule.ending is None or rule.ending.by_command:
        return f"{rule_line(rule)} (dropped by the user)"
    return f"{rule_line(rule)} (ended by: {dated(rule.ending, rule.ending.text)})"


def note_line(note: Finding) -> str:
    return dated(note, note.text)


def open_line(item: Finding) -> str:
    if not item.in_force:
        return f"{_WAS_WAITING[item.waiting_for]}, and may be settled: {item.text}"
    return f"{_WAITING[item.waiting_for]}: {item.text}"


def dead_end_line(end: Finding, session_id: str) -> str:
    """It names its session, unless that is `session_id`."""
    source = f" (session {one_line(end.session_id)})" if end.session_id not in ("", session_id) else ""
    return dated(end, one_line(end.text)) + source


def quote_line(quote: Quote) -> str:
    text = quote.text
    if quote.in_doubt:
        text += " [may be the end of an attached file]"
    if quote.answers:
        text += f"\n[to the agent's: {quote.answers}]"
    return dated(quote, text)
