"""Work that must not block the window, where only the newest request matters."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from physics.progress import Progress

_MOST_AT_ONCE = 2  # so that a quick run need not wait for an abandoned slow one


class Watch:
    """How far the newest long work has come."""

    def __init__(self) -> None:
        self.share_done = 0.0
        self._newest: object = None

    def renew(self) -> Progress:
        """Stops the work that reports to the one before."""
        newest = self._newest = object()

        def report(done: int, total: int) -> None:
            if self._newest is not newest:
                raise InterruptedError
            self.share_done = done / total

        self.share_done = 0.0
        return report


@dataclass(eq=False)
class _Job:
    number: int
    work: Callable[[], Any]
    done: Callable[[Any], object]
    failed: Callable[[Exception], object]
    finished: threading.Event = field(default_factory=threading.Event)
    result: Any = None
    error: Exception | None = None


class Worker(QObject):
    """Calls back on the window's thread, in the order of the requests: one that has been overtaken is dropped."""

    _finished = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._running: list[_Job] = []
        self._waiting: _Job | None = None
        self._asked = self._answered = 0
        self._finished.connect(self._collect, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._answered < self._asked

    def submit(
        self,
        work: Callable[[], Any],
        done: Callable[[Any], object],
        failed: Callable[[Exception], object],
        patience: float = 0.0,
    ) -> None:
        """Work that takes less than `patience` seconds is answered before this returns."""
        idle = not self._running
        self._asked += 1
        job = self._waiting = _Job(self._asked, work, done, failed)
        self._start_next()
        if idle and job.finished.wait(patience):
            self._collect()

    def abandon(self) -> None:
        self._waiting, self._answered = None, self._asked

    def _start_next(self) -> None:
        if self._waiting and len(self._running) < _MOST_AT_ONCE:
            job, self._waiting = self._waiting, None
            self._running.append(job)
            threading.Thread(target=self._work_on, args=(job,), daemon=True).start()

    def _work_on(self, job: _Job) -> None:
        try:
            job.result = job.work()
        except Exception as error:
            job.error = error
        job.finished.set()
        try:
            self._finished.emit()
        except RuntimeError:  # the window has closed
            return

    def _collect(self) -> None:
        finished = [job for job in self._running if job.finished.is_set()]
        self._running = [job for job in self._running if job not in finished]
        self._start_next()
        for job in reversed(finished):
            if job.number > self._answered and (job.error is None or job.number == self._asked):
                self._answered = job.number
                job.done(job.result) if job.error is None else job.failed(job.error)
            job.error = None  # its traceback leads back to the job, and holds all that the work had made
