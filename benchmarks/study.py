"""A study by the real command, start-up included, beside the same grid scripted with OpenSeesPy."""

import csv
import subprocess
import sys
import time

import numpy as np
import psutil

import physics
from benchmarks.measuring import SCRATCH, medians, ms, record_file, report
from benchmarks.opensees import G, opensees

TABLE = SCRATCH / "study.csv"
GIVE = 1e-4  # m, by which OpenSees's block yields to its spring before it slides


def start(record, frictions, cores=2):
    vary = ["building.period=0.1:3:50:log", f"robot.friction=0.1:1:{frictions}"]
    arguments = [sys.executable, "-m", "viz", "study", record, "--vary", *vary, "-o", TABLE]
    held_to = ["taskset", "--cpu-list", ",".join(map(str, psutil.Process().cpu_affinity()[:cores]))]
    return psutil.Popen(held_to + arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def study(*arguments):
    if start(*arguments).wait():
        raise RuntimeError("the study failed")


def megabytes(*arguments):
    """The most that it and its workers hold together."""
    process, most = start(*arguments), 0
    while process.poll() is None:
        try:
            most = max(most, sum(own.memory_info().rss for own in (process, *process.children())))
        except psutil.NoSuchProcess:
            continue
        time.sleep(0.1)
    return most / 1e6


def scripted(ops, values, dt, period, friction):
    """The roof's peak drift and the block's peak slip, in one call to the solver."""
    omega, light, files = 2 * np.pi / period, 1e-6, [str(SCRATCH / name) for name in ("drift", "slip")]
    ops.wipe()
    ops.model("basic", "-ndm", 1, "-ndf", 1)
    for node, mass in enumerate((0.0, 1.0, light)):
        ops.node(node, 0.0, "-mass", mass)
    ops.fix(0, 1)
    ops.uniaxialMaterial("Elastic", 1, omega**2, 2 * 0.05 * omega)
    ops.uniaxialMaterial("ElasticPP", 2, friction * light * G / GIVE, GIVE)
    for node in (1, 2):
        ops.element("zeroLength", node, node - 1, node, "-mat", node, "-dir", 1)
        ops.recorder("EnvelopeElement", "-file", files[node - 1], "-ele", node, "deformation")
    ops.timeSeries("Path", 1, "-dt", dt, "-values", *values)
    ops.pattern("UniformExcitation", 1, 1, "-accel", 1)
    ops.constraints("Plain")
    ops.numberer("Plain")
    ops.system("FullGeneral")
    ops.test("NormDispIncr", 1e-9, 50)
    ops.algorithm("Newton")
    ops.integrator("Newmark", 0.5, 0.25)
    ops.analysis("Transient")
    if ops.analyze(len(values) - 1, dt):
        raise RuntimeError("OpenSees did not converge")
    ops.wipe()
    return [np.loadtxt(file)[-1] for file in files]


def beside_opensees(ops, record):
    channel = physics.read_record(record).channel()
    own, alone = medians(lambda: study(record, 50), lambda: study(record, 50, 1), rounds=3)
    rows, values = list(csv.DictReader(TABLE.read_text().splitlines())), channel.acceleration.tolist()
    began = time.perf_counter()
    theirs = np.array(
        [scripted(ops, values, channel.dt, float(row["building.period"]), float(row["robot.friction"])) for row in rows]
    )
    other = time.perf_counter() - began
    for what, seconds, target in (("", own, "< 15 s, ≥ 20×"), (", on one core", alone, "")):
        ratio = f"{other / seconds:.1f}× as fast"
        report(f"Study of 2,500 runs on a 30 s record{what}", ms(seconds), f"OpenSeesPy: {ms(other)}", ratio, target)
    ours = np.array([[float(row[key]) for key in ("peak_roof_drift_m", "peak_slip_m")] for row in rows])
    drift, slip = np.abs(ours / theirs - 1).T
    apart = f"drift {np.median(drift):.2%}, slips over 1 cm {np.median(slip[ours[:, 1] > 0.01]):.1%}"
    report("The two programs' peaks in that study", f"median differences: {apart}")


if __name__ == "__main__":
    ops, record = opensees(), record_file(30)
    beside_opensees(ops, record)
    two, one = medians(*(lambda cores=cores: study(record, 1000, cores) for cores in (2, 1)), rounds=3)
    report("Study of 50,000 runs on two cores", ms(two), f"on one: {ms(one)}", f"{one / two:.2f}× as fast", "≥ 1.7×")
    long, short = megabytes(record, 500), megabytes(record, 50)
    report(
        "Memory of 25,000 runs, workers included",
        f"{long:.0f} MB",
        f"2,500: {short:.0f} MB",
        f"{long / short:.2f}",
        "1",
    )
