"""Starting a standalone CLI."""

import gc
from collections.abc import Sequence
from importlib import import_module


def launch(package: str, words: Sequence[str] | None) -> int:
    """With no `words`, the process is ours and short-lived, so garbage is seldom worth collecting."""
    if words is None:
        gc.set_threshold(200_000)
    from .terminal import run

    code = run(import_module(".commands", package).PLUGIN, words)
    if words is None:
        gc.freeze()
    return code
