"""Work on other threads, which is waited for only so long."""

import atexit
import contextvars
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

EXIT_WAIT_SECONDS = 2.8
T = TypeVar("T")


def within(seconds: float, work: Callable[[], T]) -> T:
    """Raises TimeoutError when the time is up, and leaves the work to end by itself."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=(run,), daemon=True).start()
    return outcome.result(seconds)


class Background:
    """Daemon threads, one per key. At exit they get `EXIT_WAIT_SECONDS` between them."""

    def __init__(self) -> None:
        self._threads: dict[object, threading.Thread] = {}
        self._lock = threading.Lock()
        self._allowance = EXIT_WAIT_SECONDS
        atexit.register(self.wait_before_exit)

    def running(self, key: object) -> bool:
        return key in self._threads

    def start(self, key: object, work: Callable[[], object]) -> None:
        """The copied context carries the session's model and profile into the thread."""

        def run() -> None:
            try:
                work()
            finally:
                with self._lock:
                    del self._threads[key]

        with self._lock:
            if key not in self._threads:
                thread = threading.Thread(target=contextvars.copy_context().run, args=(run,), daemon=True)
                thread.start()
                self._threads[key] = thread

    def wait_before_exit(self) -> None:
        deadline = time.monotonic() + self._allowance
        with self._lock:
            threads = list(self._threads.values())
        try:
            for thread in threads:
                thread.join(max(deadline - time.monotonic(), 0))
        except KeyboardInterrupt:
            deadline = 0
        self._allowance = max(deadline - time.monotonic(), 0)
