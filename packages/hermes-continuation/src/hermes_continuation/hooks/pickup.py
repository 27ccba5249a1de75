"""The start of a turn: context for the model."""

from hermes_common.conversation.turn import Turn
from hermes_common.profile.profile import Profile

from ..settings import Settings

_DRIFT_CHARS = 600


def context_for_turn(profile: Profile[Settings], turn: Turn) -> str | None:

    from ..api.pickup import pick_up

    pickup = pick_up(profile, turn) if turn.starter == "person" else None
    if pickup is None:
        return None
    if pickup.drift.is_empty:
        return pickup.prompt
    from hermes_common.base.excerpt import opening

    from ..phrases import phrases_in
    from ..wording import drift_sentences

    changes = " ".join(drift_sentences(pickup.drift, phrases_in("en")))
    return f"{pickup.prompt}\nSince that handoff: {opening(changes, _DRIFT_CHARS)}"
