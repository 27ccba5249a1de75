"""What is wrong with a stored title, as far as can be told with no model."""

from collections.abc import Sequence

from hermes_common.redact import scrub

from . import fit, reply
from .ownership import Origin
from .turns import Exchange

MISFIT = "covers little of the conversation"
PROVISIONAL = "written with no model"
UNTITLED = "untitled"


def fault(title: str, origin: Origin, turns: Sequence[Exchange]) -> str:
    """Empty if the title is fine."""
    if origin is Origin.NONE:
        return UNTITLED if turns else ""
    if scrub(title) != title:
        return "holds a secret"
    junk = reply.GREETING if origin is Origin.PLACEHOLDER else reply.junk(title)
    if not turns:
        return "" if junk == reply.GREETING else junk
    if junk or fit.coverage(title, turns) < fit.FITS:
        return junk or MISFIT
    return "" if origin.settled else PROVISIONAL


def is_junk(reason: str) -> bool:
    """Junk is repaired at once from the conversation's phrases, however many titles it has spoiled."""
    return reason not in ("", MISFIT, PROVISIONAL, UNTITLED, reply.GREETING)
