"""The person whom a rescue is for. They sit with their knees drawn up, and one arm raised."""

from itertools import pairwise

import numpy as np

from physics.rotations import facing, rotation
from physics.units import Floats
from physics.world.body import Body
from physics.world.materials import HAIR, JACKET, SKIN, TROUSERS, Material
from physics.world.shapes import Cylinder, Point, Shape, ball
from physics.world.world import PEOPLE

SURVIVOR, RAISED_ARM = "survivor", "survivor's arm"
RADIUS = 0.4  # m in plan, within which all of them lies
_HEADING = 200.0  # degrees: towards the robot, and a little towards the front
_SHOULDER = np.array([-0.15, -0.2, 0.58])


def _limb(joints: list[Point], radius: float, material: Material) -> list[Shape]:
    bones = [Cylinder(start, end, radius, material) for start, end in pairwise(joints)]
    return [*bones, *(ball(joint, radius, material) for joint in joints)]


def survivor(place: Floats) -> tuple[Body, Body]:
    shapes: list[Shape] = [ball((-0.12, 0, 0.78), 0.105, SKIN), ball((-0.145, 0, 0.805), 0.106, HAIR)]
    for side in (-1, 1):
        ankle = (0.2, 0.13 * side, 0.07)
        shapes += _limb([(-0.2, 0.06 * side, 0.125), (-0.15, 0.06 * side, 0.52)], 0.125, JACKET)
        shapes += _limb([(-0.16, 0.11 * side, 0.1), (0.1, 0.14 * side, 0.42), ankle], 0.07, TROUSERS)
        shapes += _limb([ankle, (0.31, 0.13 * side, 0.055)], 0.055, HAIR)
    shapes += _limb([(-0.15, 0.2, 0.58), (-0.06, 0.27, 0.4), (0.11, 0.22, 0.44)], 0.05, JACKET)
    shapes.append(ball((0.16, 0.19, 0.44), 0.05, SKIN))
    arm = (
        *_limb([(0, 0, 0), (0.04, -0.1, 0.24), (0.02, -0.1, 0.46)], 0.05, JACKET),
        ball((0.02, -0.1, 0.53), 0.055, SKIN),
    )
    orientation, shoulder = facing(np.radians(_HEADING)), place + rotation(2, _HEADING) @ _SHOULDER
    return (
        Body(SURVIVOR, tuple(shapes), place, orientation, group=PEOPLE),
        Body(RAISED_ARM, arm, shoulder, orientation, group=PEOPLE),
    )
