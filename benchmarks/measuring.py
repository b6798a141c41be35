"""Timing in turns, and the records that the benchmarks run on."""

import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

_FOLDER = tempfile.TemporaryDirectory()
SCRATCH = Path(_FOLDER.name)


def medians(*contenders, rounds):
    """Seconds for each. They take turns, so that a busy machine slows all alike; a first round warms them up."""
    times = [[] for _ in contenders]
    for _ in range(rounds + 1):
        for own, contender in zip(times, contenders, strict=True):
            start = time.perf_counter()
            contender()
            own.append(time.perf_counter() - start)
    return [statistics.median(own[1:]) for own in times]


def ms(seconds):
    return f"{1000 * seconds:.3g} ms" if seconds < 1 else f"{seconds:.2f} s"


def report(what, measured, baseline="", ratio="", target=""):
    print(f"| {what} | {measured} | {baseline} | {ratio} | {target} |", flush=True)


def peak_megabytes(program):
    """Of a fresh process that runs `program`."""
    ending = "\nfrom benchmarks.measuring import own_peak; print(own_peak())"
    return float(subprocess.check_output([sys.executable, "-c", program + ending]).split()[-1])


def own_peak():
    status = Path("/proc/self/status")  # Linux's rusage would count the parent too
    if status.exists():
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) / 1e3
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def record_file(seconds=40, dt=0.005, components=1):
    """The synthetic earthquake at 0.6 g, saved as a record."""
    import physics

    table = physics.simulate(physics.load("random", {"duration": seconds, "ground.pga": 0.6})).table()
    times, axes = np.arange(round(seconds / dt) + 1) * dt, "xyz"[:components]
    columns = [np.interp(times, table["time_s"], table[f"ground_acceleration_{axis}_g"]) for axis in axes]
    path, header = SCRATCH / f"{seconds}-{dt}-{axes}.csv", ",".join(["time (s)", *(f"{axis} (g)" for axis in axes)])
    np.savetxt(path, np.column_stack([times, *columns]), "%.9g", ",", header=header, comments="")
    return path
