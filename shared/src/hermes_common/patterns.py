"""Regular expressions that are compiled when first used. Compiling them all would double start-up time."""

import re
from typing import Any, cast


class _Lazy:
    def __init__(self, source: str, flags: int) -> None:
        self._source, self._flags = source, flags

    def __getattr__(self, name: str) -> Any:
        member = getattr(re.compile(self._source, self._flags), name)
        setattr(self, name, member)
        return member


def lazy(source: str, flags: int = 0) -> re.Pattern[str]:
    return cast("re.Pattern[str]", _Lazy(source, flags))
