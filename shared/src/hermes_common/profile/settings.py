"""Declaring a plugin's settings, as a frozen dataclass, and what each accepts."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import TypeVar

from ..base.typed_values import boolean

T = TypeVar("T")


@dataclass(frozen=True)
class Conflict:
    """Settings that are valid alone but not together."""

    keys: tuple[str, ...]
    reason: str


@dataclass(frozen=True, kw_only=True)
class SettingsGroup:
    """Base of a plugin's settings. Each field is a `setting(...)`, or a group with a `default_factory`."""

    def conflicts(self) -> Iterator[Conflict]:
        return iter(())


S = TypeVar("S", bound=SettingsGroup)


@dataclass(frozen=True)
class Setting:
    """What one setting accepts. Its type is the type of its default."""

    default: object
    help: str
    minimum: float = 0
    choices: tuple[str, ...] = ()

    @property
    def allowed(self) -> str:
        options = ", ".join(self.choices)
        match self.default:
            case bool():
                return "true or false"
            case int():
                return f"a whole number, {self.minimum:g} or more"
            case float():
                return f"a number, {self.minimum:g} or more"
            case tuple():
                return f"a list from: {options}" if options else "a list of text"
        return f"one of: {options}" if options else "text"

    def read(self, value: object) -> object:
        """The value in this setting's type. Raises ValueError if it isn't allowed."""
        match self.default:
            case bool():
                return boolean(value)
            case int() | float():
                return self._number(value)
            case tuple():
                items = value if isinstance(value, list) else _text(value).split(",")
                return tuple(self._choice(_text(item)) for item in items if str(item).strip())
        return self._choice(_text(value))

    def _number(self, value: object) -> float:
        number = float(str(value))
        whole = isinstance(self.default, int)
        if not math.isfinite(number) or number < self.minimum or (whole and not number.is_integer()):
            raise ValueError(value)
        return int(number) if whole else number

    def _choice(self, text: str) -> str:
        if not self.choices or text == self.default:
            return text
        for choice in self.choices:
            if choice.lower() == text.lower().replace("_", "-"):
                return choice
        raise ValueError(text)


def setting(default: T, help: str, *, minimum: float = 0, choices: tuple[str, ...] = ()) -> T:
    return field(default=default, metadata={"setting": Setting(default, help, minimum, choices)})


def declared(group: type[SettingsGroup]) -> Mapping[str, Setting]:
    """Every setting by its dotted key."""
    found: dict[str, Setting] = {}
    defaults = group()
    for member in fields(group):
        default = getattr(defaults, member.name)
        if isinstance(default, SettingsGroup):
            found |= {f"{member.name}.{key}": inner for key, inner in declared(type(default)).items()}
        else:
            found[member.name] = member.metadata["setting"]
    return found


def values_in_force(settings: SettingsGroup) -> dict[str, object]:
    return {key: attrgetter(key)(settings) for key in declared(type(settings))}


def _text(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise ValueError(value)
    return str(value).strip()
