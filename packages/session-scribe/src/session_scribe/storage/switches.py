"""What stops live titling: a chat's or the profile's switch, and a model that refused the key."""

from dataclasses import dataclass

from hermes_common.base.store import Store


@dataclass(frozen=True)
class _Switch:
    chat: str  # "" for the whole profile
    enabled: bool


@dataclass(frozen=True)
class KeyRefusal:
    """This model isn't asked again until the user acts."""

    model: str
    reason: str


def is_on(store: Store, chat: str) -> bool:
    """A chat's own switch wins over the profile's."""
    found = store.select(_Switch, "switches", where="chat IN (?, '')", values=[chat], order="chat DESC")
    return found[0].enabled if found else True


def set_switch(store: Store, chat: str, *, on: bool) -> None:
    store.insert("switches", _Switch(chat, on), replace=True)


def refusals(store: Store) -> list[KeyRefusal]:
    return store.select(KeyRefusal, "refusals")


def note_refusal(store: Store, refusal: KeyRefusal) -> None:
    store.insert("refusals", refusal, replace=True)


def forget_refusals(store: Store) -> None:
    with store.write() as db:
        db.execute("DELETE FROM refusals")
