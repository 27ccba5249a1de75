"""What the `audit` command last showed. Only that command changes it, so `--apply` writes nothing unseen."""

from collections.abc import Sequence
from dataclasses import dataclass

from hermes_common.base.store import Store
from hermes_common.conversation.caller import Caller

from ..titles.ownership import Origin
from .proposals import Proposal, Proposals

# In place of a session id, it marks that there is a preview, even one with no change in it.
# That row's basis is the preview's scope.
_WHOLE_PREVIEW = ""


@dataclass(frozen=True)
class SavedPreview:
    scope: frozenset[str]  # the options that it was made with
    proposals: dict[str, Proposal]  # by session id


class Previews:
    """One person's."""

    def __init__(self, store: Store, caller: Caller) -> None:
        self._rows = Proposals(store, caller, "audit")

    def save(self, scope: Sequence[str], proposals: Sequence[Proposal]) -> None:
        mark = Proposal(
            session_id=_WHOLE_PREVIEW, basis=" ".join(scope), old=None, new=None, origin=Origin.NONE
        )
        self._rows.replace_all([mark, *proposals])

    def last(self) -> SavedPreview | None:
        shown = self._rows.by_session()
        mark = shown.pop(_WHOLE_PREVIEW, None)
        return SavedPreview(frozenset(mark.basis.split()), shown) if mark else None

    def drop(self, session_id: str) -> None:
        self._rows.drop(session_id)

    def end(self) -> None:
        self._rows.drop(_WHOLE_PREVIEW)
