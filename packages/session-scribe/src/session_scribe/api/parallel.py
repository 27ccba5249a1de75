"""Working through many items, several at a time."""

import contextvars
import queue
import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def in_parallel(
    items: Sequence[T], work: Callable[[T], R], threads: int, on_done: Callable[[int], None]
) -> list[R]:
    """The results, in the items' order. `on_done` is told how many are finished. An error stops the rest.

    The threads are daemons, so that Ctrl-C doesn't wait for the model.
    """
    waiting = iter(range(len(items)))
    results: dict[int, R] = {}
    endings: queue.Queue[Exception | None] = queue.Queue()
    stop = threading.Event()

    def worker() -> None:
        for place in waiting:
            if stop.is_set():
                return
            try:
                results[place] = work(items[place])
                endings.put(None)
            except Exception as error:
                stop.set()
                endings.put(error)

    for _ in range(min(threads, len(items))):
        threading.Thread(target=contextvars.copy_context().run, args=(worker,), daemon=True).start()
    try:
        for done in range(1, len(items) + 1):
            failure = endings.get()
            if failure is not None:
                raise failure
            on_done(done)
    finally:
        stop.set()
    return [results[place] for place in range(len(items))]
