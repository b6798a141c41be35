"""A worker's process. It ends when its input does, even in the middle of a run."""

import os
import pickle
import queue
import sys
import threading

from physics.study.batches import Batch, run_batch


def _serve() -> None:
    answers, batches = os.fdopen(os.dup(1), "wb"), queue.SimpleQueue[Batch]()
    os.dup2(2, 1)  # so that nothing a library prints is taken for an answer

    def listen() -> None:
        try:
            while True:
                batches.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        pickle.dump(run_batch(batches.get()), answers)
        answers.flush()


if __name__ == "__main__":
    try:
        _serve()
    finally:
        os._exit(1)
