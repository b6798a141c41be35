"""How a floor turns in plan. Angles are small, and anticlockwise as seen from above."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from physics.units import Floats

Spot = tuple[float, float] | Floats  # m from a floor's middle
MIDDLE = (0.0, 0.0)


@dataclass(frozen=True)
class Turning:
    """At a `Motion`'s samples, and like it a parabola of acceleration within each step."""

    dt: float
    angle: Floats  # (samples,) rad
    velocity: Floats  # (samples,) rad/s
    acceleration: Floats  # (samples,) rad/s²

    def acceleration_at(self, times: Floats) -> Floats:
        """rad/s², in the shape of `times`."""
        _, share, start, slope, bend = self._parabolas(times)
        return start + share * (slope + share * bend)

    def velocity_at(self, times: Floats) -> Floats:
        """rad/s, in the shape of `times`."""
        step, share, start, slope, bend = self._parabolas(times)
        return self.velocity[step] + self.dt * share * (start + share * (slope / 2 + share * bend / 3))

    def _parabolas(self, times: Floats) -> tuple[NDArray[np.int64], Floats, Floats, Floats, Floats]:
        """Each time's step, its share of that step, and the coefficients of the acceleration in that share."""
        place = np.clip(np.asarray(times) / self.dt, 0, len(self.angle) - 1.000001)
        step = place.astype(int)
        start, end = self.acceleration[step], self.acceleration[step + 1]
        bulge = 6 * ((self.velocity[step + 1] - self.velocity[step]) / self.dt - (start + end) / 2)
        return step, place - step, start, end - start + bulge, -bulge


def swept(turn: Floats, spot: Spot) -> Floats:
    """(..., 2): what a turn adds to the movement of a spot. The same holds for their rates."""
    return np.stack([-spot[1] * turn, spot[0] * turn], axis=-1)
