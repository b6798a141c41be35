"""What a robot stands on: a floor, the ground, or the rubble slope."""

from dataclasses import dataclass

import numpy as np

from physics.motion import Motion
from physics.units import GRAVITY, Floats


@dataclass(frozen=True)
class Footing:
    motion: Motion
    drift: Floats  # (samples, 2) m, relative to the ground
    elevation: float  # m above the ground
    half_width: (
        float  # m from its middle to its edges: a floor's along x, the slope's across it; infinite on the ground
    )
    slope: float | None = None  # rad: the rubble's, if the robot stands on that
    length: float = 0.0  # m, of that slope
    start: tuple[float, float] = (0.0, 0.0)  # m from a floor's middle
    stands_for: int = 0  # of a short trial: the samples of the run, which a solver may refuse beforehand
    half_depth: float = np.inf  # m: a floor's, along y

    @property
    def time(self) -> Floats:
        return np.arange(len(self.drift)) * self.motion.dt

    def overhang(self, positions: Floats) -> Floats:
        """(..., 2) m past a floor's edges in x and in y, of positions from the start."""
        return np.abs(positions[..., :2] + self.start) - (self.half_width, self.half_depth)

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


def still(dt: float, steps: int) -> Footing:
    """Level ground without end, at rest."""
    nothing = np.zeros((steps + 1, 3))
    return Footing(Motion(dt, nothing, nothing), nothing[:, :2], 0.0, np.inf)
