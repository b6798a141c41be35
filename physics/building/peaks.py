"""Peaks of drifts, between the samples too: within a step, a drift is the parabola that its end rates give."""

import numpy as np

from physics.compiling import kernel
from physics.motion import parabola
from physics.units import Floats

_PARTS = 16  # of a step, at which a parabola is tried


@kernel()
def peak_along(drift: Floats, velocity: Floats, dt: float, axis: int) -> float:
    peak = 0.0
    for sample in range(len(drift)):  # first, so that few steps need a closer look
        peak = max(peak, abs(drift[sample, axis]))
    for step in range(len(drift) - 1):
        start, end = drift[step, axis], drift[step + 1, axis]
        bulge = (velocity[step, axis] - velocity[step + 1, axis]) * dt / 8
        if max(abs(start), abs(end)) + abs(bulge) > peak:
            for part in range(_PARTS + 1):
                peak = max(peak, abs(parabola(start, end, bulge, part / _PARTS)))
    return peak


@kernel()
def peak_of_spot(drift: Floats, velocity: Floats, turn: Floats, rate: Floats, dt: float, x: float, y: float) -> float:
    """The largest horizontal magnitude at (x, y), from the motion of the middle and the turn about it."""
    peak = 0.0
    for sample in range(len(drift)):
        peak = max(peak, (drift[sample, 0] - y * turn[sample]) ** 2 + (drift[sample, 1] + x * turn[sample]) ** 2)
    peak = np.sqrt(peak)
    for step in range(len(drift) - 1):
        slowing = rate[step] - rate[step + 1]
        x0, x1 = drift[step, 0] - y * turn[step], drift[step + 1, 0] - y * turn[step + 1]
        y0, y1 = drift[step, 1] + x * turn[step], drift[step + 1, 1] + x * turn[step + 1]
        bulge_x = (velocity[step, 0] - velocity[step + 1, 0] - y * slowing) * dt / 8
        bulge_y = (velocity[step, 1] - velocity[step + 1, 1] + x * slowing) * dt / 8
        if np.sqrt(max(x0 * x0 + y0 * y0, x1 * x1 + y1 * y1)) + abs(bulge_x) + abs(bulge_y) > peak:
            for part in range(_PARTS + 1):
                along, across = parabola(x0, x1, bulge_x, part / _PARTS), parabola(y0, y1, bulge_y, part / _PARTS)
                peak = max(peak, np.sqrt(along * along + across * across))
    return peak
