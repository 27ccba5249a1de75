"""Notices and command output in English, Traditional Chinese and Simplified Chinese."""

import json
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple


class Line(NamedTuple):
    key: str
    values: Mapping[str, object]

    def text(self, language: str) -> str:
        return catalog(language)[self.key].format_map(self.values)


def line(name: str, /, **values: object) -> Line:
    return Line(name, values)


def joined(lines: Iterable[Line], language: str) -> str:
    return "\n".join(part.text(language) for part in lines)


@cache
def catalog(language: str) -> dict[str, str]:
    return dict(json.loads((Path(__file__).parent / "locales" / f"{language}.json").read_bytes()))
