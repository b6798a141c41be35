"""Checks of the rover's friction."""

from functools import partial

import numpy as np

from physics.checks.check import Check, push, run, run_on, steady_range, threshold
from physics.recording.path import BodyPath, Contact
from physics.units import GRAVITY

_ON_THE_GROUND = {"friction": 0.3, "floor": 0}


def _onset() -> tuple[float, float]:
    def slips(pga: float) -> bool:
        return run(duration=5, ground={"pga": pga}, robot=_ON_THE_GROUND).robot.outcome == "slipped"

    return 0.3, threshold(slips, 0.1, 0.6)


def steady_slip(pga: float) -> float:
    """m from peak to peak, at 1 Hz with a friction of 0.3."""
    eta = 0.3 / pga
    if eta <= 1 / np.hypot(1, np.pi / 2):  # it never sticks
        size = 2 * np.sqrt(1 - (np.pi * eta / 2) ** 2)
    else:
        start = np.arcsin(eta)
        stop = threshold(
            lambda end: np.cos(end) - np.cos(start) + eta * (end - start) > 0, np.pi - start, start + np.pi
        )
        span = stop - start
        size = abs(np.sin(stop) - np.sin(start) - span * np.cos(start) + eta * span**2 / 2)
    return float(size * pga * GRAVITY / (2 * np.pi) ** 2)


def _steady_slip(pga: float) -> tuple[float, float]:
    trajectory = run(duration=30, ground={"pga": pga, "frequency": 1}, robot=_ON_THE_GROUND)
    return steady_slip(pga), steady_range(trajectory, trajectory.robot.position[:, 0])


def _slip_after_a_push() -> tuple[float, float]:
    """The slide outlasts the push."""
    size = 0.6 * GRAVITY
    return size * 0.5**2 / 2 * (0.6 / 0.3 - 1), -run_on(*push(size, 0.5), robot=_ON_THE_GROUND).robot.final_slip[0]


def _sticking_vanishes() -> tuple[float, float]:
    """The μg/A below which a block no longer pauses at the ends of its slides."""

    def pauses(ratio: float) -> bool:
        time = np.arange(80_001) * 1e-4
        path = run_on(1e-4, 0.3 / ratio * GRAVITY * np.sin(2 * np.pi * time), robot=_ON_THE_GROUND).robot
        return bool((path.contact[-10_000:] == Contact.GRIPPING).any())

    return 1 / np.hypot(1, np.pi / 2), threshold(pauses, 0.5, 0.6, rounds=11)


def _slip_circle() -> tuple[float, float]:
    angle, size = 2 * np.pi * np.arange(30_001) * 1e-3, 0.6 * GRAVITY
    path = run_on(1e-3, size * np.cos(angle), size * np.sin(angle), robot=_ON_THE_GROUND).robot
    return size / (2 * np.pi) ** 2 * np.sqrt(1 - 0.5**2), float(np.ptp(path.position[-1001:, 0])) / 2


def _with_vertical_motion(size: float) -> BodyPath:
    wave = size * GRAVITY * np.sin(2 * np.pi * np.arange(6001) * 1e-3)
    return run_on(1e-3, wave, z=0.5 * wave, robot=_ON_THE_GROUND).robot


def _onset_with_vertical_motion() -> tuple[float, float]:
    return 0.3 / (1 + 0.3 * 0.5), threshold(lambda size: _with_vertical_motion(size).outcome == "slipped", 0.1, 0.4)


def _ratchet() -> tuple[float, float]:
    """The expected value is from a numerical solution, not a closed form."""
    position = _with_vertical_motion(0.4).position[:, 0]
    return 0.06185 * GRAVITY / 9.81, position[-1] - position[-1001]


def _kinetic_friction() -> tuple[float, float]:
    size = 0.6 * GRAVITY
    path = run_on(*push(size, 0.5), robot={"floor": 0, "friction": 0.5, "kinetic_friction": 0.2}).robot
    return size * 0.5**2 / 2 * (0.6 / 0.2 - 1), -path.final_slip[0]


CHECKS = (
    Check("Slip begins at a = μg", "rover", "g", _onset, relative=1e-6),
    Check("Sticking vanishes at μg/A = 1/√(1 + π²/4)", "rover", "", _sticking_vanishes, relative=1e-3),
    Check("Steady slip at 0.4 g, sticking twice a cycle", "rover", "m", partial(_steady_slip, 0.4), relative=2e-3),
    Check("Steady slip at 0.6 g", "rover", "m", partial(_steady_slip, 0.6), relative=2e-3),
    Check("Steady slip at 1 g, never sticking", "rover", "m", partial(_steady_slip, 1.0), relative=2e-3),
    Check("Slip after a rectangular push", "rover", "m", _slip_after_a_push, relative=1e-4),
    Check("The same with a lower sliding friction", "rover", "m", _kinetic_friction, relative=1e-4),
    Check("On a circling floor it slips in a circle", "rover", "m", _slip_circle, relative=1e-3),
    Check("Vertical motion lowers the onset of slip", "rover", "g", _onset_with_vertical_motion, relative=1e-5),
    Check("With vertical motion it ratchets, each cycle", "rover", "m", _ratchet, relative=2e-3),
)
