"""Workers on this machine: each is a child process that answers pickled batches until its input ends."""

import pickle
import queue
import subprocess
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from time import monotonic

from physics.children import ONE_THREAD, start_module
from physics.compiling import give_notice
from physics.study.batches import Batch, Result, batch_of
from physics.study.plan import Study
from physics.study.workers import ThisProcess, WorkerDied, Workers

_MANY_RUNS = 1000  # which repay the start of workers, however quick they are
_WORKERS_START = 2.0  # s


class Processes(Workers):
    def __init__(self, count: int) -> None:
        self._threads, self._closed = ThreadPoolExecutor(count), False
        self._count, self._children = count, list[subprocess.Popen[bytes]]()
        self._idle = queue.SimpleQueue[subprocess.Popen[bytes]]()
        for _ in range(count):
            self._start_one()

    def count(self) -> int:
        return self._count

    def submit(self, batch: Batch) -> Future[list[Result]]:
        return self._threads.submit(self._ask, batch)

    def close(self) -> None:
        self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for child in self._children:
            child.kill()
        self._threads.shutdown()
        for child in self._children:
            with suppress(OSError), child:
                child.kill()

    def _start_one(self) -> None:
        self._children.append(child := start_module("physics.study.child", env=ONE_THREAD))
        self._idle.put(child)

    def _ask(self, batch: Batch) -> list[Result]:
        child = self._idle.get()
        assert child.stdin and child.stdout
        try:
            pickle.dump(batch, child.stdin)
            child.stdin.flush()
            while (results := pickle.load(child.stdout)) is None:  # it is compiling
                give_notice()
        except (OSError, EOFError, pickle.UnpicklingError):
            child.kill()
            self._idle.put(child) if self._closed else self._start_one()
            raise WorkerDied from None
        self._idle.put(child)
        return results


class AsNeeded(ThisProcess):
    """This process, until what is left of the study would end sooner in workers, their start included."""

    def __init__(self, cores: int) -> None:
        self._cores = cores

    def finished(self, study: Study, numbers: Iterable[int], total: int) -> Iterator[dict[int, Result]]:
        # Loose rubble takes seconds a run.
        if total <= 1 or (total < _MANY_RUNS and study.example().rubble.kind == "slab"):
            numbers = left = list(numbers)
            yield from self._while_quick(study, left)
            total = len(left)
        if total:
            count = min(self._cores, total)
            with Processes(count) if count > 1 else ThisProcess() as workers:
                yield from workers.finished(study, numbers, total)

    def _while_quick(self, study: Study, left: list[int]) -> Iterator[dict[int, Result]]:
        """Takes the runs that it does out of `left`."""
        pace = earlier_pace = 0.0  # s a run; one slow batch proves nothing, since it may have loaded a solver
        while left and min(pace, earlier_pace) * len(left) * (1 - 1 / min(self._cores, len(left))) < _WORKERS_START:
            began = monotonic()
            results = self.submit(batch_of(study, left)).result()
            pace, earlier_pace = (monotonic() - began) / len(results), pace
            yield dict(zip(left, results, strict=False))
            del left[: len(results)]
