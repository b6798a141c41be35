"""Checks of the rocking rover, on Housner's block."""

from functools import cache, partial

import numpy as np

from physics.checks.check import Check, released, run, run_on, threshold
from physics.recording.path import Contact
from physics.robots.rover import history as columns
from physics.robots.rover.parameters import Rover
from physics.units import GRAVITY, Floats

_BLOCK = {"wheelbase": 0.4, "com_height": 0.6, "floor": 0}
_HALF, _HEIGHT = 0.2, 0.6
_ALPHA, _RADIUS = np.arctan2(_HALF, _HEIGHT), np.hypot(_HALF, _HEIGHT)
_RATE, _RESTITUTION = np.sqrt(0.75 * GRAVITY / _RADIUS), 1 - 1.5 * np.sin(_ALPHA) ** 2
_FINE = 1e-4  # s


def _first_state(acceleration: float, friction: float) -> Contact:
    path = run_on(0.005, np.full(41, acceleration * GRAVITY), robot=_BLOCK | {"friction": friction}).robot
    return Contact(path.contact[-1])


def _uplift() -> tuple[float, float]:
    return _HALF / _HEIGHT, threshold(lambda size: _first_state(size, 0.6) >= Contact.ROCKING, 0.1, 0.5, rounds=18)


def _slide_or_rock() -> tuple[float, float]:
    return _HALF / _HEIGHT, threshold(lambda mu: _first_state(0.6, mu) >= Contact.ROCKING, 0.1, 0.39, rounds=18)


def _rock_without_slip(acceleration: float) -> tuple[float, float]:
    def holds(friction: float) -> bool:
        path = run_on(0.004, np.full(3, acceleration * GRAVITY), robot=_BLOCK | {"friction": friction}).robot
        return bool(
            np.hypot(path.values("friction_x")[2], path.values("friction_y")[2])
            < friction * path.values("load")[2] * (1 - 1e-4)
        )

    squared, moment = _RADIUS**2 / 3, _HALF * _HEIGHT
    expected = (acceleration * (squared + _HALF**2) + moment) / (squared + _HEIGHT**2 + acceleration * moment)
    return expected, threshold(holds, 0.35, 0.6, rounds=18)


@cache
def _release() -> tuple[Floats, int]:
    """The tilt after a release from α/2, and the sample of the first impact."""
    history = released(Rover.model_validate(_BLOCK), _FINE, 0.9, pitch=_ALPHA / 2)
    tilt = 2 * np.arcsin(history[:, columns.ORIENTATION + 2])
    return tilt, int(np.argmax(tilt <= 0))


def _quarter_period() -> tuple[float, float]:
    """From the energy integral, in a variable that takes away its pole."""
    places, weights = np.polynomial.legendre.leggauss(40)
    root = (places + 1) / 2
    fallen = np.cos(_ALPHA / 2) - np.cos(_ALPHA / 2 * (1 + root**2))
    return float(weights @ (_ALPHA / 2 * root / (_RATE * np.sqrt(2 * fallen)))), _release()[1] * _FINE


def _impact() -> tuple[float, float]:
    tilt, impact = _release()
    return _RESTITUTION, np.diff(tilt)[impact + 2] / np.diff(tilt)[impact - 4]


def _next_peak() -> tuple[float, float]:
    rise = _RESTITUTION**2 * (np.cos(_ALPHA / 2) - np.cos(_ALPHA))
    return 1 - np.arccos(np.cos(_ALPHA) + rise) / _ALPHA, -_release()[0].min() / _ALPHA


def _overturning(expected: float, low: float, high: float) -> tuple[float, float]:
    """One edge of the amplitudes, in αg, at which one sine topples a slender block. p = 2.14/s, α = 0.25, ω = 5p."""
    radius = 0.75 * GRAVITY / 2.14**2
    robot = {"wheelbase": 2 * radius * np.sin(0.25), "com_height": radius * np.cos(0.25), "track": 1.5, "floor": 0}

    def topples(size: float) -> bool:
        ground = {"kind": "one-sine", "pga": 0.25 * size, "frequency": 5 * 2.14 / (2 * np.pi)}
        return run(duration=10, ground=ground, robot=robot).robot.outcome == "toppled"

    at_first = topples(low)
    return expected, threshold(lambda size: topples(size) != at_first, low, high, rounds=10)


CHECKS = (
    Check("A wheel lifts at a/g = b/2h", "rover", "g", _uplift, relative=1e-3),
    Check("Rocking: the fall from α/2 to the first impact", "rover", "s", _quarter_period, relative=1e-3),
    Check("Rocking: Housner's loss at an impact", "rover", "", _impact, relative=1e-3),
    Check("Rocking: the next peak", "rover", "α", _next_peak, relative=2e-3),
    # These three come from integrating the full equation of a rocking block, not from a closed form.
    Check(
        "One sine topples it after an impact, from", "rover", "αg", partial(_overturning, 2.945, 2, 4), relative=5e-3
    ),
    Check(
        "One sine topples it after an impact, up to", "rover", "αg", partial(_overturning, 6.826, 6, 7.2), relative=5e-3
    ),
    Check("One sine topples it at once, from", "rover", "αg", partial(_overturning, 7.493, 7.2, 8.5), relative=5e-3),
    Check("It slides without rocking below μ = b/2h", "rover", "", _slide_or_rock, relative=1e-3),
    Check("It rocks without sliding above μ*, at 0.6 g", "rover", "", partial(_rock_without_slip, 0.6), relative=1e-3),
    Check("It rocks without sliding above μ*, at 1 g", "rover", "", partial(_rock_without_slip, 1.0), relative=1e-3),
)
