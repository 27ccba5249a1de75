"""Working through many conversations, several at a time."""

import contextvars
import queue
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from hermes_common.commands.table import Call, NeedsModel
from hermes_common.errors import UserError
from hermes_common.llm import Completer, ModelError

from .settings import Settings
from .titles import propose
from .titles.propose import Suggestion
from .titles.turns import Exchange

T = TypeVar("T")
R = TypeVar("R")

HOSTED_JOBS = 8
MOST_JOBS = 64
_FAILURES_IN_A_ROW = 8


def model_for(call: Call[Settings]) -> Completer | None:
    if call.args.no_model:
        return None
    if call.place.model is None:
        raise NeedsModel
    return call.place.model


class Asker:
    """Gets one command's titles. It stops the command once the model is plainly not going to answer."""

    def __init__(self, call: Call[Settings], *, needed: bool = True) -> None:
        self._call = call
        if not 1 <= (1 if call.args.jobs is None else call.args.jobs) <= MOST_JOBS:
            raise UserError(f"--jobs must be from 1 to {MOST_JOBS}.")
        self.model = model_for(call) if needed else None
        self.jobs = (call.args.jobs or (1 if self.model.local else HOSTED_JOBS)) if self.model else 1
        self.errors: list[str] = []
        self._in_a_row = 0
        self._slots = threading.Semaphore(self.jobs)
        self._stopped: UserError | None = None

    def basis(self, *facts: object) -> str:
        settings, language = self._call.profile.settings, propose.pinned_language(self._call.profile.config)
        return repr((*facts, bool(self.model), settings.style, language))

    def by_model(self, turns: Sequence[Exchange], current: str = "") -> Suggestion | None:
        """None if there is no model or it gave no title. Raises ModelError if it gave no answer."""
        if self.model is None or not turns:
            return None
        with self._slots:
            if self._stopped:
                raise self._stopped
            return self._ask(self.model, turns, current)

    def _ask(self, model: Completer, turns: Sequence[Exchange], current: str) -> Suggestion | None:
        profile, suggestion = self._call.profile, None
        try:
            language = propose.pinned_language(profile.config)
            suggestion = propose.from_model(
                turns, model, profile.settings, language=language, current=current
            )
        except propose.Rejected as error:
            self.errors.append(str(error))
        except ModelError as error:
            self.errors.append(str(error))
            self._in_a_row += 1
            if error.auth or self._in_a_row >= _FAILURES_IN_A_ROW:
                self._stopped = UserError(f"{error} Work so far is kept: run this again, or add --no-model.")
            raise self._stopped or error from None
        self._in_a_row = 0
        return suggestion

    def warnings(self) -> list[str]:
        return [f"{self.errors.count(e)}×: {e}" for e in dict.fromkeys(self.errors)]

    def each(self, items: Sequence[T], work: Callable[[T], R]) -> Iterator[tuple[T, R]]:
        """Results as they come. An item for which the model fails is left for the next run."""
        shown = time.monotonic() - 1
        # The extra threads read and write while every slot is with the model.
        threads = self.jobs + self.jobs // 2
        for done, (item, result) in enumerate(_in_parallel(items, work, threads), 1):
            if len(items) > 1 and (done == len(items) or time.monotonic() - shown >= 1):
                self._call.place.progress(f"{done} of {len(items)}")
                shown = time.monotonic()
            if not isinstance(result, ModelError):
                yield item, result


def _in_parallel(items: Sequence[T], work: Callable[[T], R], jobs: int) -> Iterator[tuple[T, R | ModelError]]:
    """Daemon threads, so that Ctrl-C doesn't wait for the model."""
    waiting, stop = iter(items), threading.Event()
    results: queue.Queue[tuple[T, R | Exception]] = queue.Queue()

    def worker() -> None:
        for item in waiting:
            if stop.is_set():
                return
            try:
                results.put((item, work(item)))
            except Exception as error:
                if not isinstance(error, ModelError):
                    stop.set()
                results.put((item, error))

    for _ in range(min(jobs, len(items))):
        threading.Thread(target=contextvars.copy_context().run, args=(worker,), daemon=True).start()
    try:
        for _ in items:
            item, result = results.get()
            if isinstance(result, Exception) and not isinstance(result, ModelError):
                raise result
            yield item, result
    finally:
        stop.set()
