"""The models that refused the key."""

from dataclasses import dataclass

from hermes_common.base.store import Store


@dataclass(frozen=True)
class KeyRefusal:
    """This model isn't asked again until the user acts."""

    model: str
    reason: str


def refusals(store: Store) -> list[KeyRefusal]:
    return store.select(KeyRefusal, "refusals")


def note_refusal(store: Store, refusal: KeyRefusal) -> None:
    store.insert("refusals", refusal, replace=True)


def forget_refusals(store: Store) -> None:
    with store.write() as db:
        db.execute("DELETE FROM refusals")
