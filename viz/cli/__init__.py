"""The `quakerescue` command: its exit statuses, and one sentence for whatever goes wrong."""

import gc
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

from viz.interrupts import repeat_lost_interrupts

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
# At its default, the collector keeps interrupting the imports. Now it seldom runs: nothing large may be in a ring.
COLLECTOR_THRESHOLD = 100_000


def main() -> NoReturn:
    gc.set_threshold(COLLECTOR_THRESHOLD)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are small, and idle threads spin on every core
    # Being terminated tidies up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    repeat_lost_interrupts()
    try:
        status = run(sys.argv[1:])
    except KeyboardInterrupt as interrupt:
        print(f"Interrupted; {str(interrupt) or 'no file was changed'}.", file=sys.stderr)
        status = INTERRUPTED
        _leave_the_compiler(status)
    gc.freeze()  # spares the exit a search of all that the libraries have loaded
    sys.exit(status)


def _leave_the_compiler(status: int) -> None:
    """An orderly exit would wait for it to come to a safe place."""
    compiling = sys.modules.get("physics.compiling")  # an early Ctrl-C must not start the imports
    if compiling and compiling.is_compiling():
        os._exit(status)


def run(arguments: Sequence[str]) -> int:
    from cyclopts import CycloptsError

    from physics.errors import InputError, InputWarning, sentence_for
    from viz.cli.app import app

    with warnings.catch_warnings():
        warnings.simplefilter("default", InputWarning)
        warnings.showwarning = lambda message, *_where: print(f"Warning: {message}", file=sys.stderr)
        try:
            status = app(arguments)
            sys.stdout.flush()
        except BrokenPipeError:  # the reader, such as `head`, has seen enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        except CycloptsError as error:
            print(f"{' '.join(str(error).split())} See quakerescue --help.", file=sys.stderr)
            return BAD_INPUT
        except (InputError, OSError, MemoryError) as error:
            print(sentence_for(error), file=sys.stderr)
            return BAD_INPUT if isinstance(error, InputError) else FAILED
    return status or 0
