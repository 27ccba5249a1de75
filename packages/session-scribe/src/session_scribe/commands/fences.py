"""Keeping people's text inside the code block that a messaging platform gets."""

import re


def without_fences(text: str) -> str:
    """Hermes ends the block at any three backticks, and uploads the files that are named after them."""
    return re.sub("`{3,}", "'''", text)
