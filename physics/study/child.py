"""A worker's process. It ends when its input does, even in the middle of a run."""

import os
import pickle
import queue
import signal
import threading

from physics.children import private_input, private_output
from physics.compiling import notices
from physics.study.batches import Batch, Result, run_beside_others


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the parent too, which decides
    questions, answers, batches = private_input(), private_output(), queue.SimpleQueue[Batch]()

    def listen() -> None:
        try:
            while True:
                batches.put(pickle.load(questions))
        finally:
            os._exit(0)

    def answer(results: list[Result] | None) -> bool:
        pickle.dump(results, answers)
        answers.flush()
        return True

    notices.addFilter(lambda _notice: answer(None))  # tells the parent that it has to compile
    threading.Thread(target=listen, daemon=True).start()
    while True:
        answer(run_beside_others(batches.get()))


if __name__ == "__main__":
    try:
        _serve()
    finally:
        os._exit(1)
