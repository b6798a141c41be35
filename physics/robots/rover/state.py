"""What the rigid body's compiled solver is given."""

from typing import NamedTuple

from physics.units import Floats

TOUCHING = 2e-5  # m
FAR = 1e30  # fast arithmetic may not compare with infinity


class State(NamedTuple):
    """Relative to the planes. It is advanced in place."""

    centre: Floats  # (3,) m
    orientation: Floats  # (4,)
    travel: Floats  # (3,) m/s
    velocity: Floats  # in the order of `Body`; the first three are scratch
    bend: Floats  # the mast's modes


class Surfaces(NamedTuple):
    planes: Floats  # (planes, 4): each one's normal, and its distance from the origin
    edges: Floats  # (edges, 4): the body is off them once its centre is beyond one of these
    friction: float
    sliding_friction: float


class Driving(NamedTuple):
    speeds: Floats  # (samples,) m/s
    driven: tuple[bool, bool]  # the rear axle and the front one
    motor: float  # m/s² that the driven wheels can give
    goal: float  # m along the first plane, at which it slows to a stop
    stopping: float  # s that this takes
