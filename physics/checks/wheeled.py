"""Checks of the two-wheeled robot with its patches, and of the one on omniwheels."""

from functools import partial
from typing import Any

import numpy as np

from physics.checks.check import Check, ridden
from physics.robots.differential import CREEP, Differential, patch_loads, patch_nodes
from physics.robots.omniwheel import Omniwheel
from physics.robots.robot import Robot
from physics.units import GRAVITY

_PATCH = np.sqrt(2 * 0.1 * 0.003)


def _patch(part: int, rolling: float = 0.0, slip: float = 0.0, spin: float = 0.0) -> float:
    return abs(patch_loads(patch_nodes(60, 120), _PATCH, 1e-3, rolling, (slip, 0.0), spin, 1e-12)[part])


def _gain(robot: Robot, signal: str, floor: float = 0.0) -> float:
    """Of a signal, in the second second."""
    values = ridden(robot, 0.005, 2, lambda time: np.full_like(time, floor)).values(signal)
    return float(values[400] - values[200])


def _straight(torque: float, floor: float = 0.0) -> float:
    return _gain(Differential(course="line", speed=20, torque=torque, retardation=0, feedback=False), "speed", floor)


def _creep() -> tuple[float, float]:
    share, locked = 3 / (0.6 * GRAVITY), Differential(speed=0, feedback=False)
    return CREEP * share / np.sqrt(1 - share**2), -ridden(locked, 0.005, 1, lambda time: 0 * time + 3).values("speed")[
        -1
    ]


def _coasting(signal: str, **values: Any) -> tuple[float, float]:
    robot = Omniwheel(spin=2, spins_at=0, coasts_at=1, **values)
    path = ridden(robot, 0.005, 6)
    velocity = (path.values("speed_x") + 1j * path.values("speed_y"))[[300, -1]]
    if signal == "turn":
        added = 1.5 * (1 + robot.roller_mass)
        return 2 * added / (10 + added), np.angle(velocity[1] / velocity[0]) / 4.5
    first, last = np.abs(velocity) if signal == "speed" else path.values(signal)[[300, -1]]
    return first, last


_TWO, _THREE = "differential", "omniwheel"
CHECKS = (
    Check("A patch bears πκRδ₀²", _TWO, "", lambda: (1, _patch(0)), relative=1e-6),
    Check("Spun, it resists with 8μNε/15", _TWO, "m", lambda: (8 / 15 * _PATCH, _patch(3, spin=1)), relative=1e-5),
    Check("Rolling, it resists with νNV/κ", _TWO, "m", lambda: (1e-4, _patch(4, rolling=0.1)), relative=5e-3),
    Check(
        "Sliding at V = Ωε, by an independent solution",
        _TWO,
        "",
        lambda: (0.905, _patch(1, slip=_PATCH, spin=1)),
        relative=2e-3,
    ),
    Check("Acceleration by 0.1 N·m on each wheel", _TWO, "m/s²", lambda: (4 / 12, _straight(0.1)), relative=1e-4),
    Check(
        "Free wheels leave it behind the floor", _TWO, "m/s²", lambda: (-10 / 12, _straight(0, floor=1)), relative=1e-4
    ),
    Check("With wheelspin it accelerates at μg", _TWO, "m/s²", lambda: (0.6 * GRAVITY, _straight(5)), relative=1e-4),
    Check("Braked and pushed, it creeps", _TWO, "m/s", _creep, relative=1e-4),
    Check(
        "Free omniwheels leave it behind the floor",
        _THREE,
        "m/s²",
        lambda: (-10 / 11.5, _gain(Omniwheel(torque=0), "speed_x", 1)),
        relative=1e-5,
    ),
    Check("Coasting, its velocity turns at Ωλ/(m + λ)", _THREE, "rad/s", partial(_coasting, "turn"), relative=1e-3),
    Check("Coasting, it keeps its speed", _THREE, "m/s", partial(_coasting, "speed"), relative=1e-3),
    Check("Coasting, it keeps its spin", _THREE, "rad/s", partial(_coasting, "spin"), relative=1e-5),
    Check(
        "Spin-up by 0.1 N·m on each wheel",
        _THREE,
        "rad/s²",
        lambda: (3.75, _gain(Omniwheel(speed=0, spin=100, spins_at=0, torque=0.1), "spin")),
        relative=1e-5,
    ),
    Check("Rollers with inertia add to λ", _THREE, "rad/s", partial(_coasting, "turn", roller_mass=0.5), relative=1e-3),
    Check(
        "With such rollers it keeps its energy",
        _THREE,
        "J",
        partial(_coasting, "energy", roller_mass=0.5),
        relative=1e-3,
    ),
)
