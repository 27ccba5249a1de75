"""One plugin's part of the Hermes config, as a read-only, typed object."""

import math
from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from .errors import UserError
from .files import read_limited
from .host import runtime

CONFIG_MEGABYTES = 1
_BOOLEANS = dict.fromkeys(("1", "true", "yes", "y", "on"), True) | dict.fromkeys(
    ("0", "false", "no", "n", "off"), False
)
T = TypeVar("T")


class Section:
    """Base of a plugin's settings. Each field is a `setting(...)` or another `Section`.

    Like the records elsewhere, it is no dataclass: importing and building those takes a third of a
    short command's time.
    """

    def __init__(self, **chosen: object) -> None:
        for name, field in _fields(type(self)).items():
            vars(self)[name] = chosen.get(name, field.default if isinstance(field, Rule) else field)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{name} is read-only")

    def conflicts(self) -> Iterator[tuple[tuple[str, ...], str]]:
        """Keys that are valid alone but not together, with the reason."""
        return iter(())


S = TypeVar("S", bound=Section)


class Rule(NamedTuple):
    """What one setting accepts. Its type is the type of its default."""

    default: Any
    help: str
    minimum: float = 0
    choices: tuple[str, ...] = ()

    @property
    def allowed(self) -> str:
        if isinstance(self.default, bool):
            return "true or false"
        if isinstance(self.default, int | float):
            kind = "a whole number" if isinstance(self.default, int) else "a number"
            return f"{kind}, {self.minimum:g} or more"
        options = ", ".join(self.choices)
        if isinstance(self.default, tuple):
            return f"a list from: {options}" if options else "a list of text"
        return f"one of: {options}" if options else "text"

    def read(self, value: object) -> object:
        """The value in this setting's type. Raises ValueError if it isn't allowed."""
        if isinstance(self.default, bool):
            return boolean(value)
        if isinstance(self.default, int | float):
            return self._number(value)
        if isinstance(self.default, tuple):
            items = value if isinstance(value, list) else self._text(value, choose=False).split(",")
            return tuple(self._text(item) for item in items if str(item).strip())
        return self._text(value)

    def _number(self, value: object) -> float:
        number = float(str(value))
        whole = isinstance(self.default, int)
        if not math.isfinite(number) or number < self.minimum or (whole and not number.is_integer()):
            raise ValueError(value)
        return int(number) if whole else number

    def _text(self, value: object, *, choose: bool = True) -> str:
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            raise ValueError(value)
        text = str(value).strip()
        if not (choose and self.choices) or text == self.default:
            return text
        return self.choices[[c.lower() for c in self.choices].index(text.lower().replace("_", "-"))]


class Problem(NamedTuple):
    message: str
    bad_value: bool = True  # false for a key that we don't know, which is only ignored


def setting(default: T, help: str, *, minimum: float = 0, choices: tuple[str, ...] = ()) -> T:
    return cast(T, Rule(default, help, minimum, choices))


def boolean(value: object) -> bool:
    word = str(value).strip().lower()
    if word not in _BOOLEANS:
        raise ValueError(value)
    return _BOOLEANS[word]


def rules(section: type[Section], prefix: str = "") -> dict[str, Rule]:
    """Every setting by its dotted key."""
    found: dict[str, Rule] = {}
    for name, field in _fields(section).items():
        found |= {prefix + name: field} if isinstance(field, Rule) else rules(type(field), f"{prefix}{name}.")
    return found


def values(settings: Section) -> dict[str, Any]:
    return {key: attrgetter(key)(settings) for key in rules(type(settings))}


def dig(config: object, *keys: str) -> Any:
    for key in keys:
        config = config.get(key) if isinstance(config, Mapping) else None
    return config


def read_config(home: Path) -> Mapping[str, Any]:
    """The whole config. Inside Hermes its own loader reads it, since PyYAML may be absent."""
    if runtime.inside():
        return runtime.config()
    path = home / "config.yaml"
    if not path.exists():
        return {}
    import yaml

    data = read_limited(path, CONFIG_MEGABYTES, "config")
    try:
        config = yaml.load(data, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except (yaml.YAMLError, ValueError) as error:
        # PyYAML's own message quotes the line, which may hold a key.
        mark = getattr(error, "problem_mark", None)
        place = f" at line {mark.line + 1}" if mark else ""
        cause = getattr(error, "problem", None) or getattr(error, "reason", "bad value")
        raise UserError(f"{path} is not valid UTF-8 YAML{place} ({cause}). Fix it and try again.") from error
    if config is not None and not isinstance(config, Mapping):
        raise UserError(f"{path} must hold `key: value` lines. Fix it and try again.")
    return config or {}


def parse(section: type[S], config: object, places: Sequence[Sequence[str]]) -> tuple[S, list[Problem]]:
    """Settings from each of `places` in the config; a later place wins. What is wrong is left out."""
    known = rules(section)
    chosen: dict[str, object] = {}
    problems: list[Problem] = []
    for place in places:
        found, where = dig(config, *place), ".".join(place)
        if found is not None and not isinstance(found, Mapping):
            problems.append(Problem(f"{where} must hold `key: value` lines, from: {', '.join(known)}."))
            continue
        for key, value in _flatten(found or {}, known):
            if key not in known:
                problems.append(_unknown(where, key, known))
                continue
            try:
                chosen[key] = known[key].read(value)
            except ValueError:
                problems.append(Problem(f"{where}.{key} is {value!r:.60}; it must be {known[key].allowed}."))
    for keys, reason in _build(section, chosen).conflicts():
        problems.append(Problem(reason))
        chosen = {key: value for key, value in chosen.items() if key not in keys}
    return _build(section, chosen), problems


def _flatten(mapping: Mapping[Any, Any], leaves: Mapping[str, Rule]) -> Iterator[tuple[str, Any]]:
    for key, value in mapping.items():
        if isinstance(value, Mapping) and key not in leaves:
            yield from ((f"{key}.{inner}", item) for inner, item in value.items() if item is not None)
        elif value is not None:
            yield str(key), value


def _unknown(where: str, key: str, known: Mapping[str, Rule]) -> Problem:
    from difflib import get_close_matches

    if inner := [name.partition(".")[2] for name in known if name.startswith(key + ".")]:
        return Problem(f"{where}.{key} must hold `key: value` lines, from: {', '.join(inner)}.")
    guess = "".join(f" Did you mean {name}?" for name in get_close_matches(key, known, n=1))
    return Problem(f"{where}.{key} is not a setting.{guess} Allowed: {', '.join(known)}.", bad_value=False)


def _build(section: type[S], chosen: Mapping[str, object], prefix: str = "") -> S:
    fields: dict[str, object] = {}
    for name, field in _fields(section).items():
        if isinstance(field, Section):
            fields[name] = _build(type(field), chosen, f"{prefix}{name}.")
        elif prefix + name in chosen:
            fields[name] = chosen[prefix + name]
    return section(**fields)


def _fields(section: type[Section]) -> dict[str, Rule | Section]:
    return {name: field for name, field in vars(section).items() if isinstance(field, Rule | Section)}
