"""Which of our three languages a person reads."""

import os

from .config import dig

_TRADITIONAL = ("zh-hant", "zh-tw", "zh-hk", "zh-mo", "traditional-chinese")
_SIMPLIFIED = ("zh", "chinese", "mandarin", "simplified-chinese")


def normalize(name: str) -> str:
    """`zh-hant`, `zh`, or `en` for every other language."""
    name = name.strip().lower().replace("_", "-")
    if name.startswith(_TRADITIONAL):
        return "zh-hant"
    return "zh" if name.startswith(_SIMPLIFIED) else "en"


def hermes_language(config: object) -> str:
    return normalize(os.environ.get("HERMES_LANGUAGE") or str(dig(config, "display", "language") or ""))
