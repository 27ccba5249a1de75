"""The people of a profile, as its owner may see them."""

from hermes_common.base.errors import UserError
from hermes_common.conversation.caller import Caller
from hermes_common.profile.profile import Profile

from ..settings import Settings
from ..storage import active_spans, conversation_clocks

_MOST_PEOPLE = 12


def people(profile: Profile[Settings], caller: Caller) -> list[Caller]:
    """The last active first. The owner is always among them."""
    caller.require_owner()
    keys = dict.fromkeys([*active_spans.people(profile.store, _MOST_PEOPLE), caller.person])
    return [person_called(caller, key) for key in keys]


def person_called(caller: Caller, key: str) -> Caller:
    """`key` is a `Caller.person`."""
    caller.require_owner()
    if key == caller.person:
        return caller
    platform, _, user_id = key.partition(":")
    if not (platform and user_id):
        raise UserError(f"There is no person called {key!r:.60}. Choose one from the list.")
    return Caller(platform, user_id)


def last_note(profile: Profile[Settings], caller: Caller, person: Caller) -> str:
    caller.require_owner()
    return conversation_clocks.latest_note(profile.store, person.person)
