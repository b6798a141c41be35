"""The floor that a robot stands on, and the fall from its edge."""

from dataclasses import dataclass

import numpy as np

from physics.motion import Motion
from physics.units import GRAVITY, Floats

_LEAST_EXIT_SPEED = 1.5  # m/s


@dataclass(frozen=True)
class Footing:
    motion: Motion
    drift: Floats  # (samples, 2) m, relative to the ground
    elevation: float  # m above the ground
    half_width: float  # m from its middle to its edges; infinite on the ground


def fall(footing: Footing, first: int, edge: Floats, slip_velocity: Floats, reach: float) -> Floats:
    """Positions relative to the floor, from the sample `first` at which a body crossed its edge.

    The fall illustrates the outcome and enters no result. The body is carried until it is `reach` clear of
    the edge, drops freely, and stays where it lands.
    """
    time = np.arange(len(footing.drift) - first) * footing.motion.dt
    axis = int(np.argmax(np.abs(edge)))
    velocity = slip_velocity.copy()
    velocity[axis] = np.copysign(max(abs(velocity[axis]), _LEAST_EXIT_SPEED), edge[axis])
    drop_time = np.sqrt(2 * footing.elevation / GRAVITY)
    clear = reach / abs(velocity[axis])
    dropped = (np.clip(time - clear, 0, drop_time) / drop_time) ** 2
    plan = edge + np.minimum(time, clear + drop_time)[:, None] * velocity
    return np.column_stack([plan - dropped[:, None] * footing.drift[first:], -footing.elevation * dropped])
