"""Keeping the comments of `config.yaml`, which Hermes may drop when it rewrites the file."""

import re
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path

from ..base.files import owner_only

# A `#` inside a quoted value can match too. Such text survives the rewrite, so it keeps no copy.
_COMMENT = re.compile(rb"(?:^|(?<=\s))#[^\r\n]*")
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"


def keeping_comments(config: Path, plugin_name: str, rewrite: Callable[[], object]) -> Path | None:
    """Run `rewrite`. If it dropped a comment, returns the path of a copy from before."""
    before = config.read_bytes() if config.exists() else b""
    comments = _comments(before)
    if not comments:
        rewrite()
        return None
    copy = _write_copy(config, plugin_name, before)
    try:
        rewrite()
    finally:
        all_kept = config.exists() and comments <= _comments(config.read_bytes())
        if all_kept:
            copy.unlink()
    return None if all_kept else copy


def _comments(text: bytes) -> set[bytes]:
    return {comment.rstrip() for comment in _COMMENT.findall(text.removeprefix(_BYTE_ORDER_MARK))}


def _write_copy(config: Path, plugin_name: str, content: bytes) -> Path:
    """Under a name that no file has."""
    name = f"{config.name}.{time.strftime('%Y%m%d-%H%M%S')}.before-{plugin_name}"
    copy = config.with_name(name)
    numbers = count(2)
    while True:
        try:
            with open(copy, "xb", opener=owner_only) as stream:
                stream.write(content)
        except FileExistsError:
            copy = config.with_name(f"{name}-{next(numbers)}")
        else:
            return copy
