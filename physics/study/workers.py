"""Sharing runs out among workers, wherever those are."""

from abc import ABC, abstractmethod
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from typing import Self

from physics.errors import MachineError
from physics.study.batches import Batch, Result, batch_of, failure, run_batch
from physics.study.plan import Study

_LARGEST_BATCH = 256
_PATIENCE = 0.3  # s after which the caller hears of nothing, and so may give up
_DEATHS_ALLOWED = 1  # under one run by itself
_HOPELESS = 4  # deaths for each batch under way, with no run finished
_DIED = "The process that ran it died twice, perhaps for lack of memory; shorten the run, or use fewer jobs."


class WorkerDied(Exception):
    """Under a batch, which may or may not have caused it."""


class Workers(ABC):
    @abstractmethod
    def count(self) -> int: ...

    @abstractmethod
    def submit(self, batch: Batch) -> Future[list[Result]]: ...

    def results_of(self, future: Future[list[Result]]) -> list[Result]:
        return future.result()

    def close(self) -> None:  # noqa: B027 - not every kind holds anything
        """Abandons what is under way."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def finished(self, study: Study, numbers: Iterable[int], total: int) -> Iterator[dict[int, Result]]:
        """The results of `total` runs by their numbers, a few at a time, as they come in."""
        fresh, again, deaths = iter(numbers), deque[list[int]](), Counter[int]()
        pending: dict[Future[list[Result]], list[int]] = {}
        size, any_answer = 1, False
        try:
            while total:
                room = 2 * self.count()
                while len(pending) < room and (group := again.popleft() if again else list(islice(fresh, size))):
                    pending[self.submit(batch_of(study, group))] = group
                done = wait(pending, _PATIENCE, FIRST_COMPLETED).done
                if not done:
                    yield {}
                for future in done:
                    group = pending.pop(future)
                    try:
                        results, any_answer = self.results_of(future), True
                    except WorkerDied:
                        deaths[group[0]] += len(group) == 1
                        if deaths.total() > _HOPELESS * room and not any_answer:
                            raise MachineError("Every worker dies; run the study as one job to see why.") from None
                        results = [failure(_DIED)] * (deaths[group[0]] > _DEATHS_ALLOWED)
                    # Batches grow while they are finished in time, and shrink at the end so that all workers stay busy.
                    left, total = group[len(results) :], total - len(results)
                    size = max(1, min(len(results) * (1 if left else 2), _LARGEST_BATCH, total // room))
                    again.extend(left[first : first + size] for first in range(0, len(left), size))
                    yield dict(zip(group, results, strict=False))
        finally:
            for future in pending:
                future.cancel()


class ThisProcess(Workers):
    def count(self) -> int:
        return 1

    def submit(self, batch: Batch) -> Future[list[Result]]:
        future = Future[list[Result]]()
        future.set_result(run_batch(batch))
        return future
