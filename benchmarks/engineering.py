"""An incremental dynamic analysis beside OpenSeesPy, each a fresh command; its recorder; and RotD50 beside pyrotd."""

import csv
import subprocess
import sys

import numpy as np

import physics
from benchmarks.measuring import SCRATCH, medians, ms, peak_megabytes, report
from benchmarks.opensees import STOREYS, YIELDING, G, build, opensees, scenario_of
from physics.ground.rotated import rotd50

RECORDS, LEVELS, SECONDS, STEP = 20, 20, 30, 0.005
# All that OpenSeesPy's side does. It is given each record's factors, and so is spared the spectra.
THEIRS = f"""
import sys, numpy as np, openseespy.opensees as ops
folder, peaks = sys.argv[1], []
ops.logFile(folder + "/log", "-noEcho")
for record, factors in enumerate(np.loadtxt(folder + "/factors.txt")):
    values = np.loadtxt(f"{{folder}}/{{record}}.csv", delimiter=",", skiprows=1)[:, 1].tolist()
    for factor in factors:
        ops.wipe(); ops.model("basic", "-ndm", 1, "-ndf", 1); ops.node(0, 0.0); ops.fix(0, 1)
        ops.uniaxialMaterial("Steel01", 1, 0.25 * {STOREYS} * 30e3 * {G}, 30e6, 0.03)
        for node in range(1, {STOREYS} + 1):
            ops.node(node, 0.0, "-mass", 30e3); ops.element("zeroLength", node, node - 1, node, "-mat", 1, "-dir", 1)
        ops.constraints("Plain"); ops.numberer("Plain"); ops.system("FullGeneral")
        ops.test("NormDispIncr", 1e-10, 50); ops.algorithm("Newton")
        ops.eigen("-fullGenLapack", {STOREYS}); ops.modalDamping(0.05)
        ops.timeSeries("Path", 1, "-dt", {STEP}, "-factor", factor * {G}, "-values", *values)
        ops.pattern("UniformExcitation", 1, 1, "-accel", 1)
        ops.recorder("EnvelopeElement", "-file", folder + "/drifts", "-eleRange", 1, {STOREYS}, "deformation")
        ops.integrator("Newmark", 0.5, 0.25); ops.analysis("Transient")
        assert not ops.analyze(len(values) - 1, {STEP})
        ops.wipe(); peaks.append(np.loadtxt(folder + "/drifts")[-1].max() / 3.6)
np.savetxt(folder + "/theirs.txt", peaks)
"""


def records(count):
    for seed in range(count):
        table = physics.simulate(physics.load("random", {"duration": SECONDS, "ground.seed": seed})).table()
        times = np.arange(round(SECONDS / STEP) + 1) * STEP
        values = np.interp(times, table["time_s"], table["ground_acceleration_x_g"])
        np.savetxt(SCRATCH / f"{seed}.csv", np.c_[times, values], "%.7g", ",", header="time (s),x (g)", comments="")
    return [str(SCRATCH / f"{seed}.csv") for seed in range(count)]


def analysis(files):
    physics.save(scenario_of(files[0], YIELDING | {"robot.kind": "none"}), frame := SCRATCH / "frame.toml")
    table = SCRATCH / "ida.csv"
    ours = [sys.executable, "-m", "viz", "study", frame, "--records", *files, "--vary", f"ground.sa=0.1:2:{LEVELS}"]

    def run(*command):
        subprocess.run(command, check=True, capture_output=True)

    run(*ours, "-o", table)
    with table.open() as file:
        rows = list(csv.DictReader(file))
    scales, drifts = (np.array([float(row[key]) for row in rows]) for key in ("shaking.scale", "peak_drift_ratio"))
    np.savetxt(SCRATCH / "factors.txt", scales.reshape(RECORDS, LEVELS))
    own, alone, other = medians(
        lambda: run(*ours, "-o", table),
        lambda: run(*ours, "-o", table, "--jobs", "1"),
        lambda: run(sys.executable, "-c", THEIRS, SCRATCH),
        rounds=1,
    )
    what = f"{RECORDS} records at {LEVELS} intensities"
    ratio = f"{other / own:.1f}× as fast; {other / alone:.1f}× on one core"
    report(f"{what}, with start-up", ms(own), f"OpenSeesPy: {ms(other)}", ratio, "≥ 8×")
    errors = np.abs(drifts / np.loadtxt(SCRATCH / "theirs.txt") - 1)
    report(
        "Their worst storeys' drifts",
        f"{np.median(errors):.2%} apart at the median",
        "",
        f"{errors.max():.2%} at most",
        "< 2%",
    )


def memory(files):
    def peak(count):
        copies = [str(SCRATCH / f"copy-{number}.csv") for number in range(count)]
        for number, copy in enumerate(copies):
            (SCRATCH / copy).write_bytes((SCRATCH / files[number % len(files)]).read_bytes())
        return peak_megabytes(
            f"import physics; physics.run_study('random', {{'ground.sa': [0.3]}}, records={copies}, jobs=1)"
        )

    few, many = peak(20), peak(500)
    report("Memory with 500 records", f"{many:.0f} MB", f"20 records: {few:.0f} MB", f"{many / few:.2f}", "flat")


def recorder(ops, file):
    scenario = scenario_of(file, YIELDING | {"ground.pga": 0.6})
    run, out = physics.simulate(scenario), SCRATCH / "accel.out"
    build(ops, scenario)
    ops.system("FullGeneral")
    ops.eigen("-fullGenLapack", STOREYS)
    ops.modalDamping(0.05)
    ops.timeSeries("Path", 1, "-dt", STEP, "-values", *run.response.rock.acceleration[:, 0].tolist())
    ops.pattern("UniformExcitation", 1, 1, "-accel", 1)
    ops.recorder("Node", "-file", str(out), "-time", "-timeSeries", 1, "-nodeRange", 0, STOREYS, "-dof", 1, "accel")
    ops.recorder("EnvelopeNode", "-file", str(SCRATCH / "roof"), "-node", STOREYS, "-dof", 1, "disp")
    ops.analysis("Transient", "-noWarnings")
    ops.analyze(round(SECONDS / STEP), STEP)
    ops.wipe()
    keys = {"floor_motions": str(out), "floor_accelerations": "absolute", "storeys": STOREYS}
    own = physics.simulate({"building": keys, "ground.units": "m/s^2"}).summary.peak_roof_drift_m
    theirs = np.loadtxt(SCRATCH / "roof")[-1]
    report(
        "Roof's drift from OpenSees's recorded accelerations",
        f"{100 * own:.2f} cm",
        f"its own: {100 * theirs:.2f} cm",
        f"{abs(own / theirs - 1):.2%} apart",
    )


def rotated(files):
    import pyrotd

    both = np.column_stack([physics.read_record(own).channel().acceleration for own in files[:2]])
    periods = np.geomspace(0.05, 3, 40)
    padded = np.pad(both / G, ((0, 4 * len(both)), (0, 0))).T  # pyrotd's response wraps round
    pyrotd.processes = 1

    def theirs():
        return pyrotd.calc_rotated_spec_accels(
            STEP, *padded, 1 / periods, 0.05, percentiles=[50], max_freq_ratio=20
        ).spec_accel

    errors = np.abs(rotd50(both, STEP, periods, 0.05) / theirs() - 1)
    report(
        "RotD50, 0.05 to 3 s", f"{np.median(errors):.2%} apart at the median", "pyrotd", f"{errors.max():.2%} at most"
    )


if __name__ == "__main__":
    ops, files = opensees(), records(RECORDS)
    recorder(ops, files[0])
    rotated(files)
    memory(files)
    analysis(files)
