"""The public Python interface."""

from contextlib import suppress
from dataclasses import replace

from hermes_common.base.errors import UserError
from hermes_common.conversation.caller import Caller
from hermes_common.hermes import runtime
from hermes_common.profile.config import read_settings
from hermes_common.profile.profile import Profile

from .absence.continuity import NEVER, ContinuityStatus
from .api import presence
from .info import INFO
from .settings import Settings

__all__ = ["ContinuityStatus", "SessionContinuityDetector"]

_OWNER = Caller()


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
            "gap_threshold_hours": _required(gap_threshold_hours),
            "fresh_threshold_hours": _required(fresh_threshold_hours),
            "memory_key_prefix": memory_key_prefix,
            "language": language,
        }
        settings, problems = read_settings(Settings, given, places=[()])
        if problems:
            raise ValueError(" ".join(problem.message.lstrip(".") for problem in problems))
        self.gap_threshold_hours = settings.gap_threshold_hours
        self.fresh_threshold_hours = settings.fresh_threshold_hours
        self.memory_key_prefix = settings.memory_key_prefix
        self._language = settings.language or "hinglish"

    def check_continuity(self) -> ContinuityStatus:
        """Classify the time since the last activity. Checking is not itself activity."""
        profile = self._profile()
        last = presence.recorded(profile, _OWNER)
        shares_plugins_clock = self.memory_key_prefix == Settings().memory_key_prefix
        with suppress(UserError):  # Hermes' own files only add detail
            profile = replace(profile, config=runtime.hermes_config(profile.home))
            if last is None and shares_plugins_clock:
                last = presence.in_history(profile, _OWNER)
        return presence.record_check(profile, _OWNER, last or NEVER)

    def record_activity(self) -> None:
        presence.record_activity(self._profile(), _OWNER)

    def record_message(self) -> None:
        """Sets both timestamps."""
        presence.record_message(self._profile(), _OWNER)

    def get_last_timestamps(self) -> tuple[int, int]:
        """The last message and the last activity, as Unix times. 0 for none."""
        last = presence.recorded(self._profile(), _OWNER) or NEVER
        return last.message_at, last.activity_at

    def reset_session(self) -> None:
        presence.reset(self._profile(), _OWNER)

    def _profile(self) -> Profile[Settings]:
        """With this object's settings in place of the config's."""
        settings = Settings(
            gap_threshold_hours=self.gap_threshold_hours,
            fresh_threshold_hours=self.fresh_threshold_hours,
            memory_key_prefix=self.memory_key_prefix,
            language=self._language,
        )
        return Profile(INFO, runtime.hermes_home(), config={}, settings=settings)


def _required(hours: object) -> object:
    """In the config an empty value means the default. Here it is a mistake, so it is passed on as text."""
    return "None" if hours is None else hours
