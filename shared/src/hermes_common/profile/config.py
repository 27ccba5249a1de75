"""Reading a plugin's settings out of the Hermes config."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ..base.records import JsonObject, dig, object_at
from .settings import S, Setting, declared


@dataclass(frozen=True)
class Problem:
    message: str
    bad_value: bool = True  # false for a key that we don't know, which is only ignored


def read_settings(
    group: type[S], config: JsonObject, places: Sequence[Sequence[str]]
) -> tuple[S, list[Problem]]:
    """Settings from each of `places` in the config; a later place wins. What is wrong is left out."""
    known = declared(group)
    chosen: dict[str, object] = {}
    problems: list[Problem] = []
    for place in places:
        where = ".".join(place)
        if not isinstance(dig(config, *place), Mapping | None):
            problems.append(Problem(f"{where} must hold `key: value` lines, from: {', '.join(known)}."))
        for key, value in _dotted(object_at(config, *place), known):
            if key not in known:
                problems.append(_unknown(where, key, known))
                continue
            try:
                chosen[key] = known[key].read(value)
            except ValueError:
                problems.append(Problem(f"{where}.{key} is {value!r:.60}; it must be {known[key].allowed}."))
    for conflict in _with_values(group(), chosen).conflicts():
        problems.append(Problem(conflict.reason))
        chosen = {key: value for key, value in chosen.items() if key not in conflict.keys}
    return _with_values(group(), chosen), problems


def _dotted(section: JsonObject, known: Mapping[str, Setting]) -> Iterator[tuple[str, object]]:
    for key, value in section.items():
        if isinstance(value, Mapping) and key not in known:
            yield from ((f"{key}.{inner}", item) for inner, item in value.items() if item is not None)
        elif value is not None:
            yield str(key), value


def _unknown(where: str, key: str, known: Mapping[str, Setting]) -> Problem:
    from difflib import get_close_matches

    if inner := [name.partition(".")[2] for name in known if name.startswith(key + ".")]:
        return Problem(f"{where}.{key} must hold `key: value` lines, from: {', '.join(inner)}.")
    nearest = get_close_matches(key, known, n=1)
    guess = f" Did you mean {nearest[0]}?" if nearest else ""
    return Problem(f"{where}.{key} is not a setting.{guess} Allowed: {', '.join(known)}.", bad_value=False)


def _with_values(settings: S, chosen: JsonObject) -> S:
    for key, value in chosen.items():
        name, _, inner = key.partition(".")
        if inner:
            value = _with_values(getattr(settings, name), {inner: value})
        settings = replace(settings, **{name: value})
    return settings
