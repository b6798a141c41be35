"""The real command with nothing compiled, in processor time, and how soon Ctrl-C ends it."""

import os
import resource
import signal
import subprocess
import sys
import time

import psutil

from benchmarks.measuring import SCRATCH, ms, report

# The most seconds for each, on the machine of docs/performance.md.
TARGETS = {"resonant": None, "rocking": 22, "rattleback": 16, "collapse": 17}
LONG_RUNS = {
    "ball": ("robot.radius=0.005", "robot.rotor_y=0.5", "robot.inertia_x=0.1"),
    "differential": ("robot.inertia=0.005", "robot.half_track=1"),
}


def start(cache, *arguments):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(SCRATCH / cache)}
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-m", *arguments], env=environment, stdin=subprocess.PIPE, **streams)


def used_by(process):
    return sum(psutil.Process(process.pid).cpu_times()[:2])


def used_to_the_end(process):
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    complaints = process.stderr.read()  # its input stays open, or the background compiler would stop
    assert process.wait() == 0, complaints
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def wait_after_ctrl_c(process, after):
    """By the clock, since that is what the user waits for. It is pressed after so much processor time."""
    while used_by(process) < after:
        assert process.poll() is None
        time.sleep(0.05)
    process.send_signal(signal.SIGINT)
    pressed = time.perf_counter()
    process.communicate()
    assert process.returncode == 130
    return time.perf_counter() - pressed


if __name__ == "__main__":
    for name, target in TARGETS.items():
        process = start(name, "viz", "simulate", name)
        assert "Compiling" in process.stderr.readline()
        silent, first = used_by(process), used_to_the_end(process)
        second = used_to_the_end(start(name, "viz", "simulate", name))
        measured = f"{first:.1f} s, announced after {silent:.1f} s"
        goal = f"≤ {target} s" if target else ""
        report(f"The first `simulate {name}`", measured, f"the second: {second:.1f} s", f"{first / second:.1f}", goal)
    rest = used_to_the_end(start("resonant", "physics.precompiling"))
    report("All that the window compiles after `resonant`", f"{rest:.0f} s")
    wait = wait_after_ctrl_c(start("stopped", "viz", "simulate", "rocking"), after=5)
    report("Ctrl-C while it compiles", ms(wait), target="< 2 s")
    for name, settings in LONG_RUNS.items():
        process = start("resonant", "viz", "simulate", name, *(f"--set={setting}" for setting in settings))
        report(f"Ctrl-C in a long run of `{name}`", ms(wait_after_ctrl_c(process, after=5)), target="< 2 s")
