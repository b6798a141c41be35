"""What the kinds' compiled loops share: the floor as changed gravity, and one step of contact with it."""

import math

import numpy as np

from physics.compiling import helper
from physics.errors import InputError
from physics.motion import bulge, parabola
from physics.recording.path import Contact
from physics.robots.footing import Footing
from physics.robots.sliding import friction_step
from physics.units import GRAVITY, Floats
from physics.vectors import Vector

_MOST_STEPS = 4e8  # about a minute

Floor = tuple[Floats, Floats, float, int]  # its acceleration, its velocity, their step, and the steps within that


def floor_of(footing: Footing, longest_step: float) -> Floor:
    motion = footing.motion
    parts = math.ceil(motion.dt / longest_step - 1e-9)
    if parts * (footing.stands_for or len(motion.velocity)) > _MOST_STEPS:
        raise InputError(
            f"This robot needs steps of {longest_step:.1g} s, too many for so long a run; "
            f"set duration below {_MOST_STEPS * longest_step:.2g} s."
        )
    return np.ascontiguousarray(motion.acceleration), np.ascontiguousarray(motion.velocity), float(motion.dt), parts


def blank_history(floor: Floor, columns: int) -> Floats:
    """For a kind's kernel to fill: a row for each of the floor's samples."""
    return np.zeros((len(floor[0]), columns))


@helper(inline="llvm")
def gravity_at(floor: Floor, sample: int, share: float) -> Vector:
    """Gravity less the floor's acceleration, that share of the way from the sample before to `sample`."""
    acceleration, velocity, dt, _ = floor
    before = sample - 1
    return (
        -parabola(
            acceleration[before, 0], acceleration[sample, 0], bulge(acceleration, velocity, dt, before, 0), share
        ),
        -parabola(
            acceleration[before, 1], acceleration[sample, 1], bulge(acceleration, velocity, dt, before, 1), share
        ),
        -parabola(acceleration[before, 2], acceleration[sample, 2], 0.0, share) - GRAVITY,
    )


@helper(inline="llvm")
def contact_step(free: Vector, height: float, along: float, across: float, h: float) -> tuple[Vector, Contact]:
    """The velocity that the floor leaves of `free`, and the state. It lands without a bounce.

    Friction changes the velocity in x by at most `along` times what the floor does in z, and in y by `across` times.
    """
    pressed = -free[2] - height / h
    if pressed <= 0:
        return free, Contact.AIRBORNE
    x, y = free[0], free[1]
    if y == 0 or along == across:
        x, y = friction_step(x, y, along * pressed)
    else:
        x, y = _unequal_friction_step(x, y, along * pressed + 1e-150, across * pressed + 1e-150)
    return (x, y, free[2] + pressed), Contact.SLIPPING if x != 0 or y != 0 else Contact.GRIPPING


@helper(inline="llvm")
def _unequal_friction_step(x: float, y: float, along: float, across: float) -> tuple[float, float]:
    """Friction still opposes the velocity that it leaves. Newton's method finds that speed from below."""
    if np.hypot(x / along, y / across) <= 1:
        return 0.0, 0.0
    speed = max(abs(x) - along, abs(y) - across, 0.0)
    for _ in range(6):
        a, b = x / (speed + along), y / (speed + across)
        speed += (a * a + b * b - 1) / (2 * (a * a / (speed + along) + b * b / (speed + across)))
    return x * speed / (speed + along), y * speed / (speed + across)


@helper(inline="llvm")
def moved(place: Vector, before: Vector, after: Vector, h: float) -> Vector:
    """In z by the new velocity alone, which lands a body exactly on the floor."""
    x, y = place[0] + h / 2 * (before[0] + after[0]), place[1] + h / 2 * (before[1] + after[1])
    return x, y, max(place[2] + h * after[2], 0.0)
