"""How far shaking leans gravity. To whatever stands on a slope, the slope is in effect that much steeper."""

from dataclasses import dataclass

import numpy as np

from physics.units import GRAVITY, Floats


@dataclass(frozen=True)
class Leans:
    """The farthest that shaking leans gravity, in a number of directions."""

    downhill: Floats  # rad
    sideways: Floats  # rad

    def grip_limit_deg(self, at_rest_deg: Floats | float) -> Floats:
        """The steepest slope with no slip at any instant."""
        cone = np.cos(np.radians(at_rest_deg))[..., None] / np.cos(self.sideways)
        return np.degrees(
            (np.arccos(np.minimum(cone, 1)) * (cone <= 1) - np.where(cone <= 1, self.downhill, 0)).min(axis=-1)
        ).clip(0)

    def limit_deg(self, at_rest_deg: float) -> float:
        """For what depends on the lean downhill alone: no wheel lifts, or the motor never stalls."""
        return max(0.0, at_rest_deg - float(np.degrees(self.downhill.max())))


def leans_under(acceleration: Floats) -> Leans:
    x, y, up = acceleration[:, 0], acceleration[:, 1], GRAVITY + acceleration[:, 2]
    if not y.any() and up.min() > 0:
        return Leans(np.arctan([(x / up).max()]), np.zeros(1))
    downhill, sideways = np.arctan2(x, up), np.abs(np.arctan2(y, np.hypot(x, up)))
    # Only an instant that no other outdoes in both ways can set a limit.
    order = np.argsort(-downhill)
    worst = order[sideways[order] >= np.maximum.accumulate(sideways[order])]
    worst = worst[np.unique(sideways[worst], return_index=True)[1]]
    return Leans(downhill[worst], sideways[worst])
