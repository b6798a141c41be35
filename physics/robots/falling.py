"""The fall from an edge. It illustrates the outcome, and enters no result."""

import numpy as np

from physics.units import GRAVITY, Floats

_LEAST_SPEED = 1.5  # m/s
_AT_THE_EDGE = np.radians(35)  # the tilt at which the body leaves it


def fall(
    time: Floats, edge: Floats, orientation: Floats, outward: Floats, speed: float, corners: Floats, landing: float
) -> tuple[Floats, Floats, Floats]:
    """The body slides over the edge as it tips, drops freely, and stays on its side at the height `landing`.

    `corners` (points, 3) are from the middle of its footprint. Returns its positions, its orientations, and the share
    of the drop that is behind it.
    """
    from scipy.spatial.transform import Rotation

    up, speed, reach = np.array([0, 0, 1]), max(speed, _LEAST_SPEED), 1.6 * np.abs(corners[:, :2]).max()
    before = Rotation.from_quat(orientation, scalar_first=True)
    resting = landing - (Rotation.from_rotvec(np.cross(up, outward) * np.pi / 2) * before).apply(corners)[:, 2].min()
    sliding = np.minimum(time * speed / reach, 1)
    tipped = _AT_THE_EDGE * sliding**2
    over = edge + reach * sliding[:, None] * (np.outer(np.cos(tipped), outward) - np.outer(np.sin(tipped), up))
    drop = edge[2] - reach * np.sin(_AT_THE_EDGE) - resting
    drop_time = np.sqrt(2 * max(drop, 0.05) / GRAVITY)
    flown = np.clip((time - reach / speed) / drop_time, 0, 1)
    position = over + np.outer(flown * drop_time * speed, outward) - np.outer(drop * flown**2, up)
    turns = Rotation.from_rotvec(np.outer(tipped + (np.pi / 2 - _AT_THE_EDGE) * flown, np.cross(up, outward)))
    return position, (turns * before).as_quat(scalar_first=True), flown**2
