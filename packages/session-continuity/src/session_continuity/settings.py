"""The `session_continuity` section of the config."""

from collections.abc import Iterator
from dataclasses import dataclass

from hermes_common.profile.settings import Conflict, SettingsGroup, setting

LANGUAGES = ("hinglish", "en", "zh", "zh-hant", "zh-cn", "zh-hans", "zh-tw")


@dataclass(frozen=True, kw_only=True)
class Settings(SettingsGroup):
    gap_threshold_hours: float = setting(4.0, "Hours away from which a session is broken.")
    fresh_threshold_hours: float = setting(12.0, "Hours away from which it is fresh.")
    auto_record_on_message: bool = setting(True, "Count each turn as the person's activity.")
    inject_into_prompt: bool = setting(True, "Give the note to the model.")
    language: str = setting("", "Suggest a greeting in this language.", choices=LANGUAGES)
    memory_key_prefix: str = setting("session", "The start of the keys in the memory table.")

    def conflicts(self) -> Iterator[Conflict]:
        if self.gap_threshold_hours > self.fresh_threshold_hours:
            yield Conflict(
                keys=("gap_threshold_hours", "fresh_threshold_hours"),
                reason=f"gap_threshold_hours ({self.gap_threshold_hours:g}) must not be above "
                f"fresh_threshold_hours ({self.fresh_threshold_hours:g}).",
            )
