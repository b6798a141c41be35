"""How long work reports on itself."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic

from physics.errors import wrong_kind

# Called with the work done and the whole of it. An exception raised in it cancels the work.
Progress = Callable[[int, int], object]

_PATIENCE = 0.25  # s for which compiled loops run before they are worth a report


def unwatched(_done: int, _total: int) -> None:
    """For work that nobody waits on."""


def watcher(given: Progress | None) -> Progress:
    """What a caller passed as `progress`."""
    if given is not None and not callable(given):
        raise wrong_kind("progress", given, "give a function of the work done and the whole of it")
    return given or unwatched


class Relay:
    """Stands between a run and its `Progress`, for the work that is not handed one."""

    def __init__(self, progress: Progress) -> None:
        self._progress, self._done, self._total = progress, 0, 1
        self._looping_since: float | None = None

    def report(self, done: int, total: int) -> None:
        self._done, self._total = (done, total) if done < total else (0, 1)
        self._progress(done, total)

    def repeat(self) -> None:
        """So that work which has no news can still be cancelled."""
        self._progress(self._done, self._total)

    def report_loop(self, done: int, total: int) -> None:
        self._looping_since = self._looping_since or monotonic()
        if monotonic() - self._looping_since >= _PATIENCE:
            self.report(done, total)

    def finish(self) -> None:
        if self._done:
            self.report(self._total, self._total)


_relay = ContextVar[Relay | None]("relay", default=None)


def relay() -> Relay:
    return _relay.get() or Relay(unwatched)


@contextmanager
def watching(progress: Progress) -> Iterator[Progress]:
    """Within it, this thread's compiled loops report to `progress`. All other work reports to what it yields."""
    if progress is unwatched:  # a run within a run reports as the outer one does
        yield progress
        return
    token = _relay.set(own := Relay(progress))
    try:
        yield own.report
        own.finish()
    finally:
        _relay.reset(token)
