"""Workers on a dask.distributed cluster."""

import logging
import warnings
from concurrent.futures import CancelledError, Future
from time import monotonic

from physics.errors import InputError, InputWarning, MachineError
from physics.study.batches import Batch, Result, run_beside_others
from physics.study.workers import WorkerDied, Workers

_TIMEOUT = 10  # s
_RECOUNT = 2.0  # s, since workers come and go


class Cluster(Workers):
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise MachineError("A study on a cluster needs dask; run: pip install 'dask[distributed]'") from None
        self._address, self._log = address, logging.getLogger("distributed.client")
        if not address.strip():
            raise InputError("The scheduler's address is empty; write it as in tcp://HOST:8786.")
        try:
            self._client = Client(address, timeout=_TIMEOUT, set_as_default=False)
        except ValueError:
            raise InputError(f"{address} is not a scheduler's address; write it as in tcp://HOST:8786.") from None
        except OSError:
            raise MachineError(f"No scheduler answers at {address}; start one, or correct the address.") from None
        self._log.addFilter(_silent)  # it would log a traceback for what is reported here in a sentence
        self._executor = self._client.get_executor(pure=False)
        self._threads, self._counted_at = 0, -_RECOUNT
        self.count()
        if not self._threads:
            warnings.warn(f"The cluster at {address} has no workers yet; the study waits.", InputWarning, stacklevel=3)

    def count(self) -> int:
        if monotonic() - self._counted_at > _RECOUNT:
            try:
                self._threads, self._counted_at = sum(self._client.nthreads().values()), monotonic()
            except (OSError, AttributeError, RuntimeError):  # a closed client has no scheduler to ask
                raise self._lost() from None
        return max(self._threads, 1)

    def submit(self, batch: Batch) -> Future[list[Result]]:
        if self._client.status != "running":
            raise self._lost()
        future: Future[list[Result]] = self._executor.submit(run_beside_others, batch)
        return future

    def results_of(self, future: Future[list[Result]]) -> list[Result]:
        from distributed import KilledWorker

        try:
            return future.result()
        except KilledWorker:
            raise WorkerDied from None
        except (CancelledError, OSError):
            raise self._lost() from None
        except Exception as error:
            cause = str(error).strip().partition("\n")[0].rstrip(".")[:200]
            raise MachineError(
                f"The cluster cannot run the study ({cause}); install this version of quakerescue on its scheduler "
                "and workers."
            ) from None

    def close(self) -> None:
        self._client.close()
        self._log.removeFilter(_silent)

    def _lost(self) -> MachineError:
        return MachineError(f"The scheduler at {self._address} no longer answers; start it, and the study, again.")


def _silent(_record: logging.LogRecord) -> bool:
    return False
