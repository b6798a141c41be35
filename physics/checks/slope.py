"""Checks of the robot on the rubble slope."""

from functools import partial
from typing import Any

import numpy as np

from physics.checks.check import Check, push, run, run_on, threshold
from physics.units import GRAVITY

_PARKED: dict[str, Any] = {"robot": {"place": "slope", "rocking": False}, "rubble": {"slope": 20}}
_FRICTION_ANGLE, _SLOPE = np.arctan(0.6), np.radians(20)


def _yield_acceleration(downhill: int) -> tuple[float, float]:
    def slips(size: float) -> bool:
        return run_on(0.01, np.full(10, downhill * size * GRAVITY), **_PARKED).robot.slip_distance > 0

    return np.tan(_FRICTION_ANGLE - downhill * _SLOPE), threshold(slips, 0, 1.5)


def _newmark_slip() -> tuple[float, float]:
    size, yields = 0.5 * GRAVITY, GRAVITY * np.tan(_FRICTION_ANGLE - _SLOPE)
    expected = np.cos(_FRICTION_ANGLE - _SLOPE) / np.cos(_FRICTION_ANGLE) * size * 0.5**2 / 2 * (size / yields - 1)
    return expected, -run_on(*push(size, 0.5), **_PARKED).robot.final_slip[0]


def _limit(robot: dict[str, object], fails: str) -> tuple[float, float]:
    """On still ground, the solver must fail at the angle that the summary reports."""

    def attempt(slope: float) -> bool:
        path = run_on(0.01, np.zeros(151), robot=robot | {"place": "slope"}, rubble={"slope": slope}).robot
        return {"slip": path.slip_distance > 0, "tilt": path.peak_tilt_deg > 0, "stall": path.position[-1, 0] < 1e-5}[
            fails
        ]

    return run(duration=1, robot=robot).climb.limit_deg, threshold(attempt, 5, 45, rounds=22)


def _driving(wheels: str, motor: float | None = None) -> dict[str, object]:
    return {"wheelbase": 0.4, "com_height": 0.15, "drive": {"speed": 0.1, "start": 0, "wheels": wheels, "motor": motor}}


_TALL: dict[str, object] = {"wheelbase": 0.4, "com_height": 0.6}
CHECKS = (
    Check("Slope limit by grip: atan μ", "rubble", "°", partial(_limit, {}, "slip"), absolute=1e-4),
    Check("Slope limit by tipping: atan(b/2h)", "rubble", "°", partial(_limit, _TALL, "tilt"), absolute=0.01),
    Check(
        "Slope limit with the rear wheels driven",
        "rubble",
        "°",
        partial(_limit, _driving("rear"), "stall"),
        absolute=0.01,
    ),
    Check(
        "Slope limit with the front wheels driven",
        "rubble",
        "°",
        partial(_limit, _driving("front"), "stall"),
        absolute=0.01,
    ),
    Check("Slope limit by the motor", "rubble", "°", partial(_limit, _driving("all", 0.3), "stall"), absolute=0.01),
    Check("Slip downhill begins at tan(φ − θ)", "rubble", "g", partial(_yield_acceleration, 1), relative=1e-6),
    Check("Slip uphill begins at tan(φ + θ)", "rubble", "g", partial(_yield_acceleration, -1), relative=1e-6),
    Check("Newmark's slip after a rectangular push", "rubble", "m", _newmark_slip, relative=1e-4),
)
