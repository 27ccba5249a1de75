"""Saying what became of the topics and threads of retitled sessions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from hermes_common.base.text import join_lines
from hermes_common.commands.command import Invocation, Result

from ..settings import Settings

if TYPE_CHECKING:
    from ..api.renaming import Retitling


def with_threads(call: Invocation[Settings], written: "Sequence[Retitling]", result: Result) -> Result:
    """Renames the threads where that is allowed, and adds the outcome to the result."""
    from ..api.threads import rename_threads

    if not written:
        return result
    titles = {change.id: change.new for change in written}
    threads = rename_threads(call.profile, titles, call.place.rename_thread)
    if not threads:
        return result
    reasons = Counter(thread.reason for thread in threads)
    lines = [_outcome(reason, number) for reason, number in reasons.items()]
    return replace(result, data={**result.data, "threads": threads}, text=join_lines(result.text, *lines))


def _outcome(reason: str, number: int) -> str:
    if not reason:
        return "Renamed the thread too." if number == 1 else f"Renamed {number} threads too."
    if number == 1:
        return f"The thread keeps its name: {reason}."
    return f"Each of {number} threads keeps its name: {reason}."
