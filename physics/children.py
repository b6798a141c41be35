"""Child processes that are spoken to through pipes.

`multiprocessing` would run the user's script again in each child, lose all workers when one dies, and leave them
behind when the parent is killed.
"""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any, BinaryIO

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def start_module(name: str, **options: Any) -> "subprocess.Popen[Any]":
    """A child that imports this very package, whatever folder it starts in."""
    paths = [str(Path(__file__).parents[1]), *filter(None, [os.environ.get("PYTHONPATH")])]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(paths)} | options.pop("env", {})
    options |= {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    return subprocess.Popen([sys.executable, "-P", "-m", name], env=environment, **options)


def private_input() -> BinaryIO:
    """For such a child: the pipe from its parent, moved away from standard input.

    On Windows, a library that looks at standard input as it loads, such as OpenBLAS, hangs while a thread reads it.
    """
    pipe = os.fdopen(os.dup(0), "rb")
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return pipe


def private_output() -> BinaryIO:
    """The pipe to its parent, moved so that nothing a library prints is taken for an answer."""
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    return pipe
