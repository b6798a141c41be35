"""Checks of the rover's friction and of its slope limits."""

from functools import partial

import numpy as np

from physics.checks.check import Check, run, run_on, steady_range, threshold
from physics.units import GRAVITY

_ON_THE_GROUND = {"friction": 0.3, "floor": 0}


def _onset() -> tuple[float, float]:
    def slips(pga: float) -> bool:
        return run(duration=5, ground={"pga": pga}, robot=_ON_THE_GROUND).robot.outcome == "slipped"

    return 0.3, threshold(slips, 0.1, 0.6)


def _steady_slip(pga: float) -> tuple[float, float]:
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
    trajectory = run(duration=30, ground={"pga": pga, "frequency": 1}, robot=_ON_THE_GROUND)
    return size * pga * GRAVITY / (2 * np.pi) ** 2, steady_range(trajectory, trajectory.robot.position[:, 0])


def _slip_after_a_push() -> tuple[float, float]:
    """The slide outlasts the push."""
    dt, push = 1e-4, 0.6 * GRAVITY
    time = np.arange(20_000) * dt
    trajectory = run_on(dt, push * np.clip((0.5 - time) / dt + 0.5, 0, 1), robot=_ON_THE_GROUND)
    return push * 0.5**2 / 2 * (0.6 / 0.3 - 1), -trajectory.robot.final_slip[0]


def _grip_limit() -> tuple[float, float]:
    """Tilting gravity turns the floor into a slope: the sliding solver must let go at the reported angle."""

    def slides(slope: float) -> bool:
        along, up = np.full(10, GRAVITY * np.sin(slope)), GRAVITY * (np.cos(slope) - 1)
        return run_on(0.01, along, z=up, robot={"floor": 0}).robot.slip_distance > 0

    return np.degrees(threshold(slides, 0, 1.5)), run(duration=1).summary.climb_limit_deg


def _tipping_limit() -> tuple[float, float]:
    """A balance of moments about the rear wheels: the front ones lose their load at the reported angle."""
    wheelbase, height = 0.4, 0.6
    lifts = threshold(lambda slope: wheelbase / 2 * np.cos(slope) - height * np.sin(slope) < 0, 0, 1.5)
    return np.degrees(lifts), run(
        duration=1, robot={"wheelbase": wheelbase, "com_height": height}
    ).summary.climb_limit_deg


CHECKS = (
    Check("Slip begins at a = μg", "rover", "g", _onset, relative=1e-6),
    Check("Steady slip, sticking twice a cycle", "rover", "m", partial(_steady_slip, 0.4), relative=2e-3),
    Check("Steady slip, never sticking", "rover", "m", partial(_steady_slip, 1.0), relative=2e-3),
    Check("Slip after a rectangular push", "rover", "m", _slip_after_a_push, relative=1e-4),
    Check("Slope limit by grip: atan μ", "rubble", "°", _grip_limit, absolute=1e-5),
    Check("Slope limit by tipping: atan(b/2h)", "rubble", "°", _tipping_limit, absolute=1e-5),
)
