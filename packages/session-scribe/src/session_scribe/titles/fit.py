"""How much of a conversation a title covers. Titles are resume keys, so a change has to earn its cost."""

from collections.abc import Sequence

from .turns import Exchange, spread
from .words import terms

FITS = 0.6  # the share of turns at which a title needs no second opinion

_MOST_TURNS = 120
_FOLLOW_UPS = 3  # "now run it again" is still about what was last named
_MARGIN = 1.25


def coverage(title: str, turns: Sequence[Exchange]) -> float:
    return _shares([terms(title)], turns)[0]


def is_better(new: str, old: str, turns: Sequence[Exchange]) -> bool:
    """False if they name the same subject, or if `new` names only a small part, such as a late chore."""
    before, after = terms(old), terms(new)
    if before and (after <= before or 2 * len(before & after) > len(before)):
        return False
    old_share, new_share = _shares([before - after, after - before], turns)
    if new_share == 0:  # it may be a paraphrase, or in a pinned language
        return old_share < 0.5
    return new_share > _MARGIN * old_share


def _shares(subjects: Sequence[set[str]], turns: Sequence[Exchange]) -> list[float]:
    sample = spread(turns, _MOST_TURNS)
    counts, current, unnamed = [0] * len(subjects), [False] * len(subjects), 0
    for turn in sample:
        said = terms(f"{turn.asked[:1000]}\n{turn.answered[:400]}")
        named = [bool(subject & said) for subject in subjects]
        current, unnamed = (named, 0) if any(named) else (current, unnamed + 1)
        if unnamed <= _FOLLOW_UPS:
            counts = [count + is_about for count, is_about in zip(counts, current, strict=True)]
    return [count / max(len(sample), 1) for count in counts]
