"""The public Python interface."""

import time
from contextlib import suppress
from dataclasses import dataclass

from hermes_common.caller import Caller
from hermes_common.clock import hermes_zone
from hermes_common.config import parse, read_config
from hermes_common.errors import UserError
from hermes_common.history.database import History
from hermes_common.home import hermes_home
from hermes_common.store import Store

from .greetings import greeting_language
from .memory import Memory
from .past import last_spoke
from .schema import MIGRATIONS, NAME
from .settings import Settings
from .status import status_at

_PATIENCE = 5.0


@dataclass
class ContinuityStatus:
    is_continuous: bool
    is_broken: bool
    is_fresh: bool
    gap_hours: float
    last_message_ts: int
    last_activity_ts: int
    current_ts: int
    status_label: str
    suggested_greeting: str


class SessionContinuityDetector:
    """Keeps its record in the active Hermes profile, or in `~/.hermes` when there is no Hermes.

    `language` is `hinglish`, `en`, `zh` or `zh-hant`. A bad argument raises ValueError naming it.
    """

    def __init__(
        self,
        gap_threshold_hours: float = 4.0,
        fresh_threshold_hours: float = 12.0,
        memory_key_prefix: str = "session",
        *,
        language: str = "hinglish",
    ) -> None:
        given = {
            "gap_threshold_hours": gap_threshold_hours,
            "fresh_threshold_hours": fresh_threshold_hours,
            "memory_key_prefix": memory_key_prefix,
            "language": language,
        }
        # In the config an empty value means the default. Here it is a mistake.
        settings, problems = parse(
            Settings, {k: "None" if v is None and k.endswith("hours") else v for k, v in given.items()}, [()]
        )
        if problems:
            raise ValueError(" ".join(problem.message.lstrip(".") for problem in problems))
        self.gap_threshold_hours = settings.gap_threshold_hours
        self.fresh_threshold_hours = settings.fresh_threshold_hours
        self.memory_key_prefix = settings.memory_key_prefix
        self._language = greeting_language(settings.language or "hinglish")

    def check_continuity(self) -> ContinuityStatus:
        """Classify the time since the last activity. Checking is not itself activity."""
        now, home, timestamps = time.time(), hermes_home(), self._memory().timestamps()
        zone = None
        with suppress(UserError):  # Hermes' own files only add detail
            zone = hermes_zone(read_config(home))
            if timestamps is None and self.memory_key_prefix == Settings().memory_key_prefix:
                with History(home / "state.db", _PATIENCE) as history:
                    began, ended = last_spoke(history, Caller())
                timestamps = (int(began), int(ended))
        settings = Settings(
            gap_threshold_hours=self.gap_threshold_hours, fresh_threshold_hours=self.fresh_threshold_hours
        )
        status = ContinuityStatus(**status_at(now, timestamps or (0, 0), settings, zone, self._language))
        self._memory().record_check(status.status_label, status.gap_hours, now)
        return status

    def record_activity(self) -> None:
        self._memory().record_activity(time.time())

    def record_message(self) -> None:
        """Sets both timestamps."""
        self._memory().record_message(time.time())

    def get_last_timestamps(self) -> tuple[int, int]:
        """The last message and the last activity, as Unix times. 0 for none."""
        return self._memory().timestamps() or (0, 0)

    def reset_session(self) -> None:
        self._memory().reset(time.time())

    def _memory(self) -> Memory:
        path = hermes_home() / "plugin-data" / NAME / "data.db"
        return Memory(Store(path, MIGRATIONS, _PATIENCE), self.memory_key_prefix)
