"""Checks of the bodies that roll, and of the tripod."""

from functools import cache, partial
from typing import Any, get_args

import numpy as np

from physics.checks.check import Check, mean_period, ridden, threshold
from physics.motion import integrate
from physics.recording.path import BodyPath
from physics.robots.rollers import Ball, Disk, Rattleback
from physics.robots.tripod import Tripod
from physics.units import GRAVITY, Floats

_CHAPLYGIN: dict[str, Any] = {"inertia_x": 0.3, "inertia_z": 0.5, "rotor_x": 0.002, "rotor_y": 0.004, "rotor_z": 0.006}
_CHAPLYGIN |= {"spin_x": 3, "spin_y": -2, "spin_z": 5, "starts_rolling": True, "friction": 2}
_CRITICAL = np.sqrt(GRAVITY * 0.1 / 3)


def _wave(time: Floats) -> Floats:
    return 3 * np.sin(2 * np.pi * time)


def _left_behind() -> tuple[float, float]:
    floor = integrate(_wave(np.arange(1501) * 1e-3), 1e-3)[1][-1]
    return -5 / 7, ridden(Ball(), 1e-3, 1.5, _wave).position[-1, 0] / floor


def _ball_slips() -> tuple[float, float]:
    def slips(push: float) -> bool:
        return ridden(Ball(), 0.01, 0.02, lambda time: np.full_like(time, push)).slip_distance > 0

    return 3.5 * 0.3 * GRAVITY, threshold(slips, 5, 15, rounds=20)


@cache
def _thrown() -> BodyPath:
    return ridden(Ball(speed=1, spin_z=5, spin_friction=0.002), 1e-4, 1.5)


@cache
def _chaplygin(shaken: bool) -> BodyPath:
    return ridden(Ball(**_CHAPLYGIN), 0.005, 20, _wave if shaken else None)


def _farthest(values: Floats, expected: float) -> tuple[float, float]:
    return expected, float(values[np.abs(values - expected).argmax()])


def _momentum(shaken: bool) -> tuple[float, float]:
    momenta = np.array([_chaplygin(shaken).values(f"momentum_{axis}") for axis in "xyz"])
    momenta[1] += shaken * 0.1 * integrate(_wave(np.arange(4001) * 0.005), 0.005)[0]
    return 0, float(np.abs(momenta.T - (0.041, -0.024, 0.031)).max())


def _critical_speed() -> tuple[float, float]:
    def stays_up(speed: float) -> bool:
        return bool(ridden(Disk(speed=speed, lean=1e-4), 0.01, 6).values("rise_z").max() < 0.1)

    return _CRITICAL, threshold(stays_up, 0.55, 0.6, rounds=7)


def _wobble() -> tuple[float, float]:
    lean = ridden(Disk(speed=2 * _CRITICAL, lean=0.01), 1e-3, 4).values("rise_z")
    return np.sqrt(2.4 * (2 * _CRITICAL / 0.1) ** 2 - 0.8 * GRAVITY / 0.1), 2 * np.pi / mean_period(
        lean - lean.mean(), 1e-3
    )


def _precession() -> tuple[float, float]:
    disk = Disk(speed=0, lean=70, turn=np.sqrt(4 * GRAVITY / (0.1 * np.sin(np.radians(20)))))
    return _farthest(ridden(disk, 0.005, 2).values("rise_z"), 70)


def _keeps_its_energy(robot: Disk | Rattleback, duration: float) -> tuple[float, float]:
    energy = ridden(robot, 0.005, duration).values("energy")
    return _farthest(energy / energy[0], 1)


def _rocking(axis: int) -> tuple[float, float]:
    """With the skew, the two rockings are those of a pair of coupled masses on springs."""
    stiffness = GRAVITY * np.diag([0.03**2 / 0.02 - 0.01, 0.2**2 / 0.02 - 0.01])
    inertia = Rattleback().inertia()[:2, :2] + 0.01**2 * np.eye(2)
    omegas = np.sqrt(np.sort(np.linalg.eigvals(np.linalg.solve(inertia, stiffness))))
    rise = ridden(Rattleback(spin=0, tilt=1e-3), 2e-4, 6).values(("rise_y", "rise_x")[axis])
    return omegas[axis], 2 * np.pi / mean_period(rise, 2e-4)


def _reversal(spin: float, expected: float) -> tuple[float, float]:
    """The expected time is from an independent numerical solution, without any slip."""
    return expected, ridden(Rattleback(spin=spin, friction=10), 1e-3, expected + 1).results.get(
        "time_to_reverse_s", np.inf
    )


@cache
def _tripod(speed: float, spin: float) -> BodyPath:
    return ridden(Tripod(speed=speed, spin=spin), 1e-4, 0.5)


def _stop_together() -> tuple[float, float]:
    results = _tripod(1, 10).results
    return results["slide_stops_s"], results["spin_stops_s"]


_STOPPING = 1 / (2 * 0.3 * GRAVITY)
_SHAPES = get_args(Disk.model_fields["shape"].annotation)
CHECKS = (
    Check("It is left behind by 5/7 of the floor's motion", "ball", "", _left_behind, relative=1e-6),
    Check("It slips from a = 3.5 μg", "ball", "m/s²", _ball_slips, relative=1e-5),
    Check(
        "Thrown, it rolls at 5/7 of its speed",
        "ball",
        "m/s",
        lambda: (5 / 7, _thrown().values("speed")[-1]),
        relative=1e-6,
    ),
    Check(
        "It rolls after 2v/7μg",
        "ball",
        "s",
        lambda: (2 / (7 * 0.3 * GRAVITY), _thrown().results["time_to_roll_s"]),
        absolute=2e-4,
    ),
    Check(
        "Spin friction slows its spin steadily",
        "ball",
        "rad/s",
        lambda: (5 - 0.002 * GRAVITY / 0.004, _thrown().values("spin")[10_000]),
        absolute=1e-3,
    ),
    Check(
        "It ends as a rubber ball, without spin",
        "ball",
        "rad/s",
        lambda: (0, _thrown().values("spin")[-1]),
        absolute=1e-9,
    ),
    Check(
        "Chaplygin's ball keeps its energy",
        "ball",
        "J/kg",
        lambda: _farthest(_chaplygin(False).values("energy"), 0.149),
        absolute=1e-9,
    ),
    Check("Its momentum about the contact stays fixed", "ball", "m²/s", partial(_momentum, False), absolute=1e-9),
    Check(
        "Shaken, that momentum follows the floor's velocity", "ball", "m²/s", partial(_momentum, True), absolute=1e-9
    ),
    Check("Upright rolling is stable above √(gR/3)", "disk", "m/s", _critical_speed, relative=0.01),
    Check("Its wobble at twice that speed", "disk", "rad/s", _wobble, relative=5e-4),
    Check("It precesses steadily at √(4g/R sin β), and keeps its lean", "disk", "°", _precession, absolute=1e-5),
    *(
        Check(
            f"Rolling, the {shape} shape keeps its energy",
            "disk",
            "",
            partial(_keeps_its_energy, Disk(shape=shape, friction=10), 3),
            absolute=1e-4,
        )
        for shape in _SHAPES
    ),
    Check("Its slow rocking", "rattleback", "rad/s", partial(_rocking, 0), relative=1e-3),
    Check("Its fast rocking", "rattleback", "rad/s", partial(_rocking, 1), relative=1e-3),
    Check(
        "It keeps its energy through a reversal",
        "rattleback",
        "",
        partial(_keeps_its_energy, Rattleback(), 20),
        absolute=1e-6,
    ),
    *(
        Check(
            f"From {spin:+g} rad/s it reverses after", "rattleback", "s", partial(_reversal, spin, time), relative=0.01
        )
        for spin, time in ((-1, 1.93), (-5, 2.76), (5, 11.46))
    ),
    Check("Thrown, it slides v²/2μg", "tripod", "m", lambda: (_STOPPING, _tripod(1, 0).final_slip[0]), relative=1e-4),
    Check(
        "The leading foot bears 1/3 + 2μh/3ρ",
        "tripod",
        "",
        lambda: (1 / 3 + 0.1, _tripod(1, 0).values("foot_1")[1000]),
        relative=1e-4,
    ),
    Check(
        "Spun, it stops after IΩ/μmgρ",
        "tripod",
        "s",
        lambda: (_STOPPING, _tripod(0, 10).results["spin_stops_s"]),
        absolute=3e-4,
    ),
    Check("Sliding and spinning stop together", "tripod", "s", _stop_together, absolute=3e-4),
    Check(
        "Where it then stops, by an independent solution",
        "tripod",
        "m",
        lambda: (0.2149, _tripod(1, 10).final_slip[0]),
        relative=3e-3,
    ),
)
