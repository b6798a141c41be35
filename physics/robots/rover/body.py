"""The rover as a rigid body: its inertia, the points on which it can stand, and when it leaves rest.

With half its base c, its centre of mass at height h, its radius of gyration k and a floor acceleration of n·g:

    rests         n ≤ μ and n ≤ c/h
    slides        μ < n and μ < c/h
    rocks         n > c/h and μ ≥ μ* = (n(k² + c²) + ch) / (k² + h² + nch)
    slide-rocks   n > c/h and c/h < μ < μ*
"""

from typing import NamedTuple

import numpy as np

from physics.robots.rover.drive import WHEELS
from physics.robots.rover.parameters import Rover
from physics.units import Floats


class Body(NamedTuple):
    """Per unit of mass. Its velocities, in its own axes: travel, turning, and the mast's modes in x and y."""

    points: Floats  # (8, 3) from the centre of mass: the wheels' contacts, then the box's top corners
    inertia: Floats  # (velocities, velocities)
    springs: Floats  # (mast's modes in x and y,)
    dashpots: Floats
    tip: Floats  # (2, modes): the mast's deflection and slope at its tip
    turns: bool


def body_of(rover: Rover) -> Body:
    height, modes = rover.whole_com_height, rover.mast.modes()
    lump_heights, lumps = rover.mast.lumps()
    mass, foot, count = rover.mass + lumps.sum(), rover.mast_foot - height, len(modes.omegas)
    sides = np.array([rover.wheelbase, rover.track, 2 * rover.com_height])
    offsets = rover.mass * (rover.com_height - height) ** 2 + lumps @ (foot + lump_heights) ** 2
    turning = rover.mass * rover.gyration**2 * (sides @ sides - sides**2) / 12 + offsets * np.array([1, 1, 0])
    inertia = np.diag(np.concatenate([np.full(3, mass), turning, np.ones(2 * count)]))
    moments = modes.moments + foot * modes.shares
    for along, about, sign in ((0, 4, 1), (1, 3, -1)):
        own = slice(6 + along * count, 6 + (along + 1) * count)
        inertia[along, own] = inertia[own, along] = modes.shares
        inertia[about, own] = inertia[own, about] = sign * moments
    plan, omegas = WHEELS * sides[:2], np.tile(modes.omegas, 2)
    points = np.array([(x, y, z - height) for z in (0, sides[2]) for x, y in plan])
    springs, dashpots = omegas**2 / mass, 2 * rover.mast.damping * omegas / mass
    return Body(points, inertia / mass, springs, dashpots, np.array([modes.tips, modes.tip_slopes]), rover.rocking)


def lifting_acceleration(rover: Rover, axis: int) -> float:
    """In g, along x (0) or y (1)."""
    return (rover.wheelbase, rover.track)[axis] / 2 / rover.whole_com_height


def friction_to_rock(rover: Rover, axis: int, acceleration: Floats) -> Floats:
    """μ*: the least friction with which it begins to rock without sliding, at accelerations in g."""
    h, squared = rover.whole_com_height, body_of(rover).inertia[4 - axis, 4 - axis]
    c = h * lifting_acceleration(rover, axis)
    return (acceleration * (squared + c**2) + c * h) / (squared + h**2 + acceleration * c * h)


def wheel_loads(rover: Rover, load: float, pressure_x: float, pressure_y: float) -> Floats:
    """Four wheels on a rigid floor may share a load in many ways. This one is even, and never pulls."""
    shares = np.clip(0.5 + 2 * WHEELS * (pressure_x / rover.wheelbase, pressure_y / rover.track), 0, 1)
    return load * shares.prod(axis=1)
