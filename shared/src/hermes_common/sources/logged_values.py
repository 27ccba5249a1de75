"""Numbers and times, however a file spells them."""

import re
from datetime import datetime

_LAST_TIMESTAMP = 32_503_680_000  # the year 3000


def whole(value: object) -> int:
    if isinstance(value, int) or (isinstance(value, str) and value.isdecimal()):
        return int(value)
    return 0


def timestamp(value: object) -> float:
    """0 for anything that isn't a plausible time."""
    try:
        if isinstance(value, str) and "-" in value:
            seconds = datetime.fromisoformat(value.strip()).timestamp()
        else:
            seconds = float(value) if isinstance(value, int | float | str) else 0.0
    except (ValueError, OverflowError, OSError):
        return 0.0
    return seconds if 0 < seconds < _LAST_TIMESTAMP else 0.0


def exit_code(value: object) -> int | None:
    if isinstance(value, str) and re.fullmatch(r" *-?\d{1,10} *", value):
        return int(value)
    return value if isinstance(value, int) else None
