"""The solver, the spectrum beside three peers, and the reading of long files."""

import sys
import warnings
from unittest.mock import Mock

import numpy as np

import physics
from benchmarks.measuring import medians, ms, peak_megabytes, record_file, report
from physics.robots.footing import Footing
from physics.robots.rover.solver import ride
from physics.robots.sliding import slide


def one_storey():
    scenario = physics.load(record_file(), {"robot.friction": 0.3})
    bare, summed = medians(lambda: physics.simulate(scenario), lambda: physics.simulate(scenario).summary, rounds=200)
    report("One storey and a sliding robot, 40 s record", f"{ms(bare)}; {ms(summed)} with its summary", target="< 5 ms")


def sliding_block():
    import pyslammer

    record = physics.read_record(path := record_file()).channel()
    trajectory = physics.simulate(physics.load(path, {"robot": {"floor": 0, "friction": 0.1}}))
    ground, motion = trajectory.ground, pyslammer.GroundMotion(record.acceleration / 9.80665, record.dt)
    footing = Footing(ground, np.zeros((len(ground.velocity), 2)), 0.0, np.inf)
    bounds = np.array([-1e3, 1e3, -1e3, 1e3])
    contenders = {
        "Sliding block: slip, velocity and way": lambda: slide(
            ground.acceleration, ground.velocity, ground.dt, 0.1, 0.1, bounds
        ),
        "The same with its forces and states": lambda: ride(trajectory.scenario.robot, footing),
    }
    for index, (what, contender) in enumerate(contenders.items()):
        own, theirs = medians(contender, lambda: pyslammer.RigidAnalysis(0.1, motion), rounds=100)
        report(what, ms(own), f"pySLAMMER: {ms(theirs)}", f"{theirs / own:.1f}× as fast", "≥ 30×" * (not index))


def rocking():
    tall = physics.load(
        record_file(), {"ground.pga": 0.2, "robot": {"wheelbase": 0.4, "com_height": 0.6, "friction": 0.8}}
    )
    steady = physics.load(
        "resonant",
        {"ground": {"pga": 0.4, "frequency": 4}, "duration": 40, "robot": tall.robot.model_dump() | {"floor": 0}},
    )
    for name, scenario in (
        ("under the record", tall),
        ("under steady shaking", steady),
        ("with a mast", physics.load("random", {"robot.mast.length": 1.5, "duration": 40})),
    ):
        (seconds,) = medians(lambda scenario=scenario: physics.simulate(scenario), rounds=9)
        outcome = physics.simulate(scenario).summary.outcome
        report(f"Rigid robot {name} ({outcome}), 40 s", ms(seconds), "real time", f"{40 / seconds:.0f}×", "≥ 200×")
    free, plain = (
        physics.load(record_file(), {"robot": {"friction": 0.3, "rocking": rocks}}) for rocks in (True, False)
    )
    own, block = medians(lambda: physics.simulate(free), lambda: physics.simulate(plain), rounds=300)
    report("A robot that never lifts", ms(own), f"rocking off: {ms(block)}", f"{own / block:.2f}", "1")


def spectrum():
    sys.modules.setdefault("tkinter", Mock())  # gmspy imports it for a file dialog, and Debian's Python lacks it
    with warnings.catch_warnings(action="ignore"):
        import eqsig.sdof
        import gmspy
        import pyrotd

    record, periods = physics.read_record(record_file()), np.geomspace(0.01, 10, 200)
    ground, dt = record.channel().acceleration.copy(), record.channel().dt
    pyrotd.processes = 1
    peers = {
        "gmspy": lambda: gmspy.elas_resp_spec(dt, ground, periods, 0.05)[:, 0],
        "eqsig": lambda: eqsig.sdof.pseudo_response_spectra(ground, dt, periods, 0.05)[2],
        "pyrotd": lambda: pyrotd.calc_spec_accels(dt, ground, 1 / periods, 0.05).spec_accel,
    }
    ours = physics.response_spectrum(record, periods).psa_g * 9.80665
    for name, peer in peers.items():
        own, theirs = medians(lambda: physics.response_spectrum(record, periods), peer, rounds=15)
        agreement = f"{name}: {ms(theirs)}, median difference {np.median(np.abs(peer() / ours - 1)):.2%}"
        report("Spectrum, 200 periods", ms(own), agreement, f"1/{theirs / own:.1f}", "≤ 1/8" * (name == "gmspy"))


def sixty_storeys():
    path = record_file(300, components=3)
    for name, strength in (("elastic", None), ("yielding", 0.1)):
        scenario = f"physics.load({str(path)!r}, {{'building': dict(storeys=60, period=5, strength={strength})}})"
        peak = peak_megabytes(f"import physics; physics.simulate({scenario}).summary")
        report(f"Sixty {name} storeys, 300 s in three components", f"{peak:.0f} MB", target="< 1 GB")


def long_files():
    for samples in (1_000_000, 10_000_000):
        path = record_file(100, 100 / samples)
        program = f"import physics; physics.read_record({str(path)!r})"
        peaks = []
        (seconds,) = medians(lambda: peaks.append(peak_megabytes(program)), rounds=1)  # noqa: B023
        report(f"Reading {samples:,} rows of CSV, with start-up", f"{ms(seconds)}, {peaks[-1]:.0f} MB", target="linear")


if __name__ == "__main__":
    one_storey()
    sliding_block()
    rocking()
    spectrum()
    sixty_storeys()
    long_files()
