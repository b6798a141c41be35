"""A hanging lamp: a mass on a rod of length L, whose pivot moves with the ceiling.

With n along the rod and g′ gravity less the ceiling's acceleration, n″ = (g′ − (g′·n)n)/L − |n′|²n − 2ζ√(g/L)·n′.
"""

import math

import numpy as np

from physics.compiling import checkpoint, kernel
from physics.motion import Motion
from physics.units import GRAVITY, Floats
from physics.vectors import dot, plus, unit

DAMPING = 0.01
_STEPS_A_FRAME = 10
_HIGHEST = -0.25  # of the rod's direction: there the shade strikes the ceiling, and stops


def swing(length: float, ceiling: Motion, times: Floats) -> Floats:
    """(frames, 4): its orientation at those equally spaced times."""
    h = float(times[1]) / _STEPS_A_FRAME
    pulls = (0, 0, -GRAVITY) - ceiling.acceleration_at(np.arange((len(times) - 1) * _STEPS_A_FRAME) * h)
    directions = np.tile([0, 0, -1.0], (len(times), 1))
    _swing(pulls / length, 2 * DAMPING * math.sqrt(GRAVITY / length), h, directions)
    x, y, z = directions.T
    orientations = np.column_stack([1 - z, y, -x, 0 * z])  # the shortest turn from straight down
    return orientations / np.linalg.norm(orientations, axis=1, keepdims=True)


@kernel(fastmath=True)
def _swing(pulls: Floats, drag: float, h: float, directions: Floats) -> None:
    rod, rate = (0.0, 0.0, -1.0), (0.0, 0.0, 0.0)
    for step in range(len(pulls)):
        checkpoint(step, 0, 50)
        free = plus(plus(rate, (pulls[step, 0], pulls[step, 1], pulls[step, 2]), h), rate, -drag * h)
        # The rod's tension is whatever keeps its length.
        ahead = plus(rod, free, h)
        along = dot(ahead, rod)
        moved = unit(plus(ahead, rod, math.sqrt(max(along * along + 1 - dot(ahead, ahead), 0.0)) - along))
        if moved[2] > _HIGHEST:
            moved = rod
        rod, rate = moved, plus((0.0, 0.0, 0.0), plus(moved, rod, -1.0), 1 / h)
        if (step + 1) % _STEPS_A_FRAME == 0:
            for axis in range(3):
                directions[(step + 1) // _STEPS_A_FRAME, axis] = rod[axis]
