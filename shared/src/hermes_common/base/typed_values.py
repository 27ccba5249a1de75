"""Values as people type them."""

_TRUE = ("1", "true", "yes", "y", "on")
_FALSE = ("0", "false", "no", "n", "off")
_MOST_DIGITS = 9


def boolean(value: object) -> bool:
    """Raises ValueError."""
    word = str(value).strip().lower()
    if word not in (*_TRUE, *_FALSE):
        raise ValueError(value)
    return word in _TRUE


def whole_number(text: str) -> int:
    """Raises ValueError."""
    if not text.strip().isdecimal() or len(text) > _MOST_DIGITS:
        raise ValueError(f"{text!r} is not a whole number from 0 to 999999999")
    return int(text)
