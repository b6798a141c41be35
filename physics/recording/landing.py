"""A robot that has fallen off its floor comes to lie on whatever is under it. Like the fall, this is illustration."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from physics.recording.path import BodyState
from physics.units import Floats
from physics.world.body import Body
from physics.world.heights import heights_of

_STEEPEST = 1.0  # rise over run
_CELLS = 24


@dataclass(frozen=True)
class Landing:
    """What is added to the end of a fall on open ground."""

    lift: float  # m
    lean: Floats  # a rotation vector
    lowest: float  # m: the end of that fall, from where the robot started

    def applied(self, state: BodyState) -> BodyState:
        from scipy.spatial.transform import Rotation

        share = float(np.clip(state.position[2] / min(self.lowest, -1e-9), 0, 1))
        turn = Rotation.from_rotvec(share * self.lean) * Rotation.from_quat(state.orientation, scalar_first=True)
        position = state.position + np.array([0, 0, share * self.lift])
        return replace(state, position=position, orientation=turn.as_quat(scalar_first=True))


def landing_of(body: Body, last: BodyState, drift: Floats, prisms: Sequence[Floats]) -> Landing:
    """`drift` is that of its floor at the end, and `prisms` are what lies on the ground."""
    from scipy.interpolate import RegularGridInterpolator
    from scipy.spatial.transform import Rotation

    corners = np.vstack(body.rings_at(np.append(np.zeros(3), last.orientation))).reshape(-1, 3)
    place, reach = (body.position + last.position)[:2] + drift, 1.01 * np.linalg.norm(corners, axis=1).max()
    grid = [middle + np.linspace(-reach, reach, _CELLS) for middle in place]
    height_at = RegularGridInterpolator(grid, heights_of(prisms, *grid))
    rise = np.linalg.lstsq(np.insert(corners[:, :2], 2, 1, axis=1), height_at(place + corners[:, :2]))[0][:2]
    steepness = max(float(np.hypot(*rise)), 1e-9)
    lean = np.array([rise[1], -rise[0], 0]) / steepness * np.arctan(min(steepness, _STEEPEST))
    leaning = Rotation.from_rotvec(lean).apply(corners)
    lift = (height_at(place + leaning[:, :2]) - leaning[:, 2]).max() + corners[:, 2].min()
    return Landing(float(lift), lean, float(last.position[2]))
