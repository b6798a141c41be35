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
    slope: float | None = None  # rad: the rubble's, if the robot stands on that
    length: float = 0.0  # m, of that slope

    @property
    def surface(self) -> Floats:
        """Columns: up the slope, across it, and away from it."""
        cos, sin = np.cos(self.slope or 0), np.sin(self.slope or 0)
        return np.array([[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]])

    def felt(self) -> Motion:
        """The motion of a level floor that would feel the same: on a slope, part of gravity pulls along it."""
        if self.slope is None:
            return self.motion
        motion, up = self.motion, np.array([0, 0, GRAVITY])
        steady, time = up @ self.surface - up, np.arange(len(motion.velocity))[:, None] * motion.dt
        return Motion(
            motion.dt, motion.velocity @ self.surface + steady * time, motion.acceleration @ self.surface + steady
        )


def fall(
    footing: Footing, first: int, edge: Floats, axis: int, slip_velocity: Floats, reach: float, landing: float
) -> Floats:
    """Positions relative to the floor, from the sample `first` at which a body crossed the edge across `axis`.

    The fall illustrates the outcome and enters no result. The body is carried until it is `reach` clear of
    the edge, drops freely, and stays where it lands, at the height `landing`.
    """
    time = np.arange(len(footing.drift) - first) * footing.motion.dt
    velocity = slip_velocity.copy()
    velocity[axis] = np.copysign(max(abs(velocity[axis]), _LEAST_EXIT_SPEED), edge[axis])
    drop_time = np.sqrt(2 * max(edge[2] - landing, 1e-6) / GRAVITY)
    clear = reach / abs(velocity[axis])
    dropped = (np.clip(time - clear, 0, drop_time) / drop_time) ** 2
    plan = edge[:2] + np.minimum(time, clear + drop_time)[:, None] * velocity
    return np.column_stack([plan - dropped[:, None] * footing.drift[first:], edge[2] + (landing - edge[2]) * dropped])
