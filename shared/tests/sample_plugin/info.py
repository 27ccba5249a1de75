from dataclasses import dataclass, field
from pathlib import Path

from hermes_common.profile.profile import PluginInfo
from hermes_common.profile.settings import Conflict, SettingsGroup, setting


@dataclass(frozen=True, kw_only=True)
class Reminders(SettingsGroup):
    enabled: bool = setting(True, "Remind at all.")
    minutes: int = setting(30, "Between reminders.")
    levels: tuple[str, ...] = setting(("high",), "Which notes.", choices=("low", "high"))


@dataclass(frozen=True, kw_only=True)
class Settings(SettingsGroup):
    announce: bool = setting(True, "Tell the model how many notes there are.")
    warn_hours: float = setting(4.0, "When a note is old.")
    drop_hours: float = setting(12.0, "When a note is too old.")
    language: str = setting("en", "Of the notes.", choices=("en", "zh-tw"))
    folders: tuple[str, ...] = setting((), "Where to look.")
    reminders: Reminders = field(default_factory=Reminders)

    def conflicts(self):
        if self.warn_hours > self.drop_hours:
            yield Conflict(("warn_hours", "drop_hours"), "warn_hours must not be above drop_hours.")


@dataclass(frozen=True)
class Note:
    session_id: str
    text: str


INFO = PluginInfo(
    name="sample-notes",
    version="1.2.3",
    summary="Keeps notes on sessions.",
    folder=Path(__file__).parent,
    cli="sample-notes",
    subcommand="notes",
    slash="notes",
    settings=Settings,
    section=("sample",),
    migrations=(("CREATE TABLE notes (session_id TEXT, text TEXT)",),),
)
