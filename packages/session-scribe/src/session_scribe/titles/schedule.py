"""When to ask the model about a live conversation."""

from typing import NamedTuple

_LOOKS = 3
_GROWTH = 4
_DRIFT_TURNS = 20
_LONGEST_BACK_OFF = 32


class Progress(NamedTuple):
    turns: int = 0
    looks: int = 0  # that the model answered
    next_look: int = 0  # the turn from which another is due
    attempts: int = 0  # since the last answer

    def due(self, *, follow_drift: bool) -> bool:
        return self.turns >= self.next_look and (self.looks < _LOOKS or follow_drift)

    def attempted(self) -> "Progress":
        """Stored before asking, so that a request cut short by exit backs off like one that failed."""
        wait = min(2 ** min(self.attempts, 10), _LONGEST_BACK_OFF)
        return self._replace(attempts=self.attempts + 1, next_look=self.turns + wait)

    def looked(self) -> "Progress":
        """From a first look at turn 1, the next are at turns 5 and 20."""
        growth = max(self.turns * (_GROWTH - 1), _GROWTH)
        wait = growth if self.looks + 1 < _LOOKS else _DRIFT_TURNS
        return self._replace(looks=self.looks + 1, attempts=0, next_look=self.turns + wait)
