"""Compiling the kernels before they are wanted, in a child process that takes only idle processor time."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from physics.children import private_input, start_module
from physics.compiling import uncached_kernels
from physics.ground.spectrum import peak_displacements
from physics.run.simulate import simulate_quietly
from physics.storage import load, preset_files

_LOWEST_PRIORITY = 19
_BRIEF = {"duration": 1.0}


@contextmanager
def compiling_the_rest() -> Iterator["subprocess.Popen[bytes] | None"]:
    """The child ends with the block, or with this process. There is none if nothing is left to compile."""
    if not uncached_kernels("physics"):
        yield None
        return
    if sys.platform == "win32":
        child = start_module(__name__, creationflags=subprocess.IDLE_PRIORITY_CLASS)
    else:
        child = start_module(__name__)
        os.setpriority(os.PRIO_PROCESS, child.pid, _LOWEST_PRIORITY)
    with child:
        try:
            yield child
        finally:
            child.kill()


def compile_the_spectrum() -> None:
    """No run needs it, but most of their graphs do."""
    peak_displacements(np.zeros(2), 1.0, np.ones(1), 0.05)


def compile_everything() -> None:
    """By running the start of each preset, which gives every kernel the very types that it will meet."""
    compile_the_spectrum()
    for name in preset_files():
        scenario = load(name, _BRIEF)
        if not scenario.is_driven and scenario.rubble.kind != "pile":  # those are MuJoCo's work
            _ = simulate_quietly(scenario).summary
    _ = simulate_quietly(load("twisting", _BRIEF | {"building.strength": 0.1})).summary  # no preset yields as it twists
    _ = simulate_quietly(load({"ground": {"kind": "hand", "hand_x": "0 1"}} | _BRIEF)).summary


def _end_with_the_parent() -> None:
    pipe = private_input()
    threading.Thread(target=lambda: (os.read(pipe.fileno(), 1), os._exit(0)), daemon=True).start()


if __name__ == "__main__":
    _end_with_the_parent()
    compile_everything()
