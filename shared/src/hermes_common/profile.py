"""One plugin within one Hermes profile: its settings, its data and Hermes' history."""

from collections.abc import Mapping
from datetime import tzinfo
from functools import lru_cache
from pathlib import Path
from typing import Any, Generic, NamedTuple

from . import clock, health
from .commands.table import Plugin
from .config import Problem, S, dig, parse, read_config
from .errors import UserError, describe
from .history.database import History
from .home import hermes_home
from .store import Store

# Seconds to wait for a locked database. A person's turn can't wait as long as a command can.
HOOK_PATIENCE = 0.5
COMMAND_PATIENCE = 5.0

_parsed: dict[str, tuple[str, Any, list[Problem]]] = {}  # each plugin's settings as last written, and as read
_logged: set[tuple[Path, str]] = set()


@lru_cache(maxsize=64)
def _data_file(home: Path, name: str) -> Path:
    return home / "plugin-data" / name / "data.db"


class Profile(NamedTuple, Generic[S]):
    plugin: Plugin[S]
    home: Path
    config: Mapping[str, Any]
    settings: S
    problems: tuple[Problem, ...]
    patience: float = COMMAND_PATIENCE

    @classmethod
    def active(cls, plugin: Plugin[S], patience: float = COMMAND_PATIENCE) -> "Profile[S]":
        home, unreadable = hermes_home(), []
        try:
            config = read_config(home)
        except UserError as error:
            config, unreadable = {}, [Problem(str(error))]
        places = (plugin.section, ("plugins", "entries", plugin.name, "settings"))
        written = repr([dig(config, *place) for place in places])
        if (parsed := _parsed.get(plugin.name)) is None or parsed[0] != written:
            parsed = _parsed[plugin.name] = (written, *parse(plugin.settings, config, places))
        _, settings, problems = parsed
        return cls(plugin, home, config, settings, (*unreadable, *problems), patience)

    @property
    def data(self) -> Path:
        return _data_file(self.home, self.plugin.name).parent

    @property
    def store(self) -> Store:
        return Store(_data_file(self.home, self.plugin.name), self.plugin.migrations, self.patience)

    @property
    def zone(self) -> tzinfo | None:
        return clock.hermes_zone(self.config)

    @property
    def enabled(self) -> bool:
        on, off = (dig(self.config, "plugins", key) for key in ("enabled", "disabled"))
        name = self.plugin.name
        return isinstance(on, list) and name in on and not (isinstance(off, list) and name in off)

    def history(self) -> History:
        return History(self.home / "state.db", self.patience)

    def report(self, error: BaseException) -> None:
        """Keep a failure that no one was there to see, for `status`."""
        message = describe(error)
        health.record_error(self.data, message)
        self.log_once(message)

    def log_once(self, message: str) -> None:
        import logging

        if (self.home, message) not in _logged and len(_logged) < 1000:
            _logged.add((self.home, message))
            logging.getLogger(self.plugin.name).warning("%s: %s", self.plugin.name, message)
