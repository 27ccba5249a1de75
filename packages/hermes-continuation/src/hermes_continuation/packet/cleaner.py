"""Everything that goes into a packet passes through here."""

from hermes_common.redact import redact
from hermes_common.text import clip_middle, printable

LONGEST = 20_000  # characters of any one value
_READ = 200_000


class Cleaner:
    def __init__(self) -> None:
        self.redactions = 0
        self._seen: dict[str, str] = {}

    def __call__(self, text: str, limit: int = LONGEST) -> str:
        """Secrets go before the cut, which could leave half of one unrecognisable. Each counts once."""
        if text not in self._seen:
            self._seen[text], found = redact(printable(clip_middle(text, _READ)))
            self.redactions += found
        return clip_middle(self._seen[text], limit)
