"""The impulses at a body's contacts during one step, by projected Gauss–Seidel.

At each contact the normal impulse is the least that keeps the point from passing through the surface, and friction
holds it or is at its limit against the slip. Nothing bounces, so a contact never adds energy.
"""

import numpy as np
from numpy.typing import NDArray

from physics.compiling import helper
from physics.units import Floats

BRAKED, DRIVEN, FREE = 0, 1, 2
_TOLERANCE = 1e-7  # m/s
_BOLD_SWEEPS, _MOST_SWEEPS = 60, 300


@helper(fastmath=True)
def resolve(
    velocity: Floats,
    mobility: Floats,
    touching: NDArray[np.int64],
    rows: Floats,
    allowances: Floats,
    roles: NDArray[np.int64],
    impulses: Floats,
    friction: float,
    wheel_speed: float,
    motor: float,
    responses: Floats,
) -> None:
    """Correct `velocity` and `impulses`, starting from the last step's.

    For each contact in `touching`, `rows` (contacts, 3, 6) gives its velocity along the wheel, across it and away from
    the surface, and `allowances` (contacts, 3) what to add to each. `motor` is the largest forward impulse, which the
    driven wheels share by their loads. `responses` (contacts, 3, 7) is room to work in.
    """
    for contact in touching:
        for axis in range(3):
            own = 0.0
            for i in range(6):
                change = 0.0
                for j in range(6):
                    change += mobility[i, j] * rows[contact, axis, j]
                responses[contact, axis, i] = change
                own += change * rows[contact, axis, i]
                velocity[i] += change * impulses[contact, axis]
            responses[contact, axis, 6] = 1 / max(own, 1e-9)  # a locked direction has no response
    for sweep in range(_MOST_SWEEPS):
        # With high friction, full steps can circle round the answer for ever.
        stride = 1.0 if sweep < _BOLD_SWEEPS else 0.4
        largest, driven_load = 0.0, 1e-300
        for contact in touching:
            driven_load += impulses[contact, 2] * (roles[contact] == DRIVEN)
        for contact in touching:
            away = _along(rows, contact, 2, velocity) + allowances[contact, 2]
            pressed = max(0.0, impulses[contact, 2] - stride * away * responses[contact, 2, 6])
            largest = max(largest, _push(velocity, responses, impulses, contact, 2, pressed))
            # One gain for both directions, or friction would not oppose the slip.
            gain = stride * min(responses[contact, 0, 6], responses[contact, 1, 6])
            x = holding = impulses[contact, 0] - gain * (_along(rows, contact, 0, velocity) + allowances[contact, 0])
            y = impulses[contact, 1] - gain * (_along(rows, contact, 1, velocity) + allowances[contact, 1])
            if roles[contact] == DRIVEN:
                x = max(min(holding + gain * wheel_speed, motor * min(pressed / driven_load, 1.0)), holding)
            elif roles[contact] == FREE:
                x = 0.0
            size = np.sqrt(x * x + y * y)
            scale = friction * pressed / size if size > friction * pressed else 1.0
            largest = max(largest, _push(velocity, responses, impulses, contact, 0, x * scale))
            largest = max(largest, _push(velocity, responses, impulses, contact, 1, y * scale))
        if largest < _TOLERANCE:
            return


@helper(fastmath=True, inline="llvm")
def _along(rows: Floats, contact: int, axis: int, velocity: Floats) -> float:
    total = 0.0
    for i in range(6):
        total += rows[contact, axis, i] * velocity[i]
    return total


@helper(fastmath=True, inline="llvm")
def _push(velocity: Floats, responses: Floats, impulses: Floats, contact: int, axis: int, impulse: float) -> float:
    change = impulse - impulses[contact, axis]
    impulses[contact, axis] = impulse
    for i in range(6):
        velocity[i] += responses[contact, axis, i] * change
    return abs(change)
