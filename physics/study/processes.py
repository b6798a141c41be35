"""Workers on this machine: each is a child process that answers pickled batches until its input ends.

`multiprocessing` would run the user's script again in each child, lose all workers when one dies, and leave them
behind when the parent is killed.
"""

import os
import pickle
import queue
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

from physics.study.batches import Batch, Result
from physics.study.workers import WorkerDied, Workers

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def start_module(name: str, **options: Any) -> "subprocess.Popen[Any]":
    """A child that imports this very package, whatever folder it starts in."""
    paths = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(paths)} | options.pop("env", {})
    options |= {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    return subprocess.Popen([sys.executable, "-P", "-m", name], env=environment, **options)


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
        # In a session of its own, Ctrl-C reaches the parent alone.
        self._children.append(child := start_module("physics.study.child", env=_ONE_THREAD, start_new_session=True))
        self._idle.put(child)

    def _ask(self, batch: Batch) -> list[Result]:
        child = self._idle.get()
        assert child.stdin and child.stdout
        try:
            pickle.dump(batch, child.stdin)
            child.stdin.flush()
            results: list[Result] = pickle.load(child.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            child.kill()
            self._idle.put(child) if self._closed else self._start_one()
            raise WorkerDied from None
        self._idle.put(child)
        return results
