"""Plain blocks on a bare floor take the rover's exact solver, for as long as they meet nothing."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from physics.building.response import Response
from physics.interior.furnishing import around
from physics.motion import Motion
from physics.robots.footing import Footing
from physics.robots.rover.parameters import Rover
from physics.robots.rover.solver import ride
from physics.rotations import matrices_of
from physics.units import Floats
from physics.world.body import Body
from physics.world.shapes import Box


def is_a_block(body: Body) -> bool:
    return len(body.shapes) == 1 and isinstance(body.shapes[0], Box) and body.inertia is not None


def block_poses(body: Body, response: Response) -> Floats:
    """(samples, 7). It is solved in its own axes, on a floor without end."""
    assert body.inertia
    width, depth, _ = np.ptp(body.shapes[0].rings, axis=(0, 1)).tolist()
    block = Rover.model_construct(
        wheelbase=width, track=depth, com_height=body.inertia.centre[2], friction=body.friction
    )
    floor, turn = response.motion(body.carrier, body.pose[:2]), matrices_of(body.pose[3:]).round(15)
    felt = Motion(floor.dt, floor.velocity @ turn, floor.acceleration @ turn)
    path = ride(block, Footing(felt, np.zeros((len(felt.velocity), 2)), 0.0, math.inf))
    (cos, _, _, sin), (pw, px, py, pz) = body.pose[3:], path.orientation.T
    orientations = np.column_stack([cos * pw - sin * pz, cos * px - sin * py, cos * py + sin * px, cos * pz + sin * pw])
    return np.hstack([path.position @ turn.T + body.position, orientations])


def swept(body: Body, poses: Floats) -> Floats:
    """The rectangle in plan that holds it throughout."""
    corners = body.corners
    sampled = poses[:: max(1, len(poses) // 1000)]
    return around((corners @ matrices_of(sampled[:, 3:]).swapaxes(1, 2) + sampled[:, None, :3])[..., :2].reshape(-1, 2))


def any_meet(moving: Sequence[Floats], fixed: Sequence[Floats]) -> bool:
    """Of rectangles."""
    pairs = [*combinations(moving, 2), *((own, other) for own in moving for other in fixed)]
    return any(((first[0] < second[1]) & (first[1] > second[0])).all() for first, second in pairs)
