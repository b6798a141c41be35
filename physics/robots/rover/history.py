"""What the rigid body's solver writes down: one row for each sample."""

import numpy as np
from numpy.typing import NDArray

from physics.compiling import helper
from physics.recording.path import Contact
from physics.robots.rover.body import Body
from physics.robots.rover.impulses import BRAKED, DRIVEN, FREE
from physics.robots.rover.state import TOUCHING, State, Surfaces
from physics.units import GRAVITY, Floats
from physics.vectors import Vector, axes_of, dot, into, out_of, vector

# Where each quantity's columns begin. Forces are over the weight, and in the first plane's axes.
CENTRE = 0
ORIENTATION = 3
TRAVELLED = 7
WHEEL_TRAVEL = 8  # of the rear axle, and of the front one
FORCE = 10
PRESSURE = 13  # the load's moment about the footprint's middle
MAST = 15  # the tip's deflection in x and y, and then its slope
ENERGY = 19
WHEELS_DOWN = 20
COLUMNS = 21


@helper(fastmath=True, inline="llvm")
def note(row: Floats, body: Body, surfaces: Surfaces, state: State) -> None:
    """The state at a sample. Its energy is per unit mass, as it would be on a still floor."""
    velocity, modes = state.velocity, len(state.bend) // 2
    velocity[0], velocity[1], velocity[2] = into(axes_of(state.orientation), vector(state.travel, 0))
    for part in range(7):
        row[part] = state.centre[part] if part < ORIENTATION else state.orientation[part - ORIENTATION]
    row[ENERGY], row[WHEELS_DOWN] = GRAVITY * state.centre[2], wheels_down(body, surfaces, state)
    for i in range(len(velocity)):
        for j in range(len(velocity)):
            row[ENERGY] += velocity[i] * body.inertia[i, j] * velocity[j] / 2
    for mode in range(2 * modes):
        row[ENERGY] += body.springs[mode] * state.bend[mode] ** 2 / 2
        for kind in range(2):
            row[MAST + 2 * kind + mode // modes] += body.tip[kind, mode % modes] * state.bend[mode]


@helper(fastmath=True, inline="llvm")
def note_rest(row: Floats, body: Body, gravity: Vector, own_gravity: Vector, parts: int) -> None:
    for axis in range(3):
        row[FORCE + axis] -= gravity[axis] / (GRAVITY * parts)
    for axis in range(2):
        row[PRESSURE + axis] -= own_gravity[axis] * body.points[0, 2] / (GRAVITY * parts)


@helper(fastmath=True, inline="llvm")
def note_contacts(
    row: Floats,
    body: Body,
    touching: NDArray[np.int64],
    rows: Floats,
    allowances: Floats,
    roles: NDArray[np.int64],
    impulses: Floats,
    velocity: Floats,
    speed: float,
    motor: float,
    h: float,
    per_impulse: float,
    wrench: Floats,
) -> float:
    """Sums the impulses into `wrench`, and turns the wheels. Returns the slip's speed, averaged by load."""
    load = slip = 0.0
    rolled, pull = (speed, speed), 0.0
    for contact in touching:
        pull += impulses[contact, 0] * (roles[contact] == DRIVEN)
    strains = pull >= motor * (1 - 1e-3)
    for i in range(6):
        wrench[i] = 0.0
    for contact in touching:
        forward, sideways = allowances[contact, 0], allowances[contact, 1]
        for i in range(6):
            forward += rows[contact, 0, i] * velocity[i]
            sideways += rows[contact, 1, i] * velocity[i]
            for axis in range(3):
                wrench[i] += rows[contact, axis, i] * impulses[contact, axis]
        rim, pressed, index = 0.0, impulses[contact, 2], contact % 8
        if roles[contact] != BRAKED:
            rim = forward if roles[contact] == FREE else min(max(forward, 0.0), speed) if strains else speed
            rolled = (rim, rolled[1]) if index < 2 else (rolled[0], rim)
        load, slip = load + pressed, slip + pressed * np.sqrt((forward - rim) ** 2 + sideways**2)
        for axis in range(2):
            row[PRESSURE + axis] += pressed * body.points[index, axis] * per_impulse
    for axle in range(2):
        row[WHEEL_TRAVEL + axle] += rolled[axle] * h
    return slip / load if load > 0 else 0.0


@helper(fastmath=True, inline="llvm")
def wheels_down(body: Body, surfaces: Surfaces, state: State) -> int:
    axes, down = axes_of(state.orientation), 0
    for wheel in range(4):
        place, touches = out_of(axes, (body.points[wheel, 0], body.points[wheel, 1], body.points[wheel, 2])), False
        for plane in range(len(surfaces.planes)):
            normal = (surfaces.planes[plane, 0], surfaces.planes[plane, 1], surfaces.planes[plane, 2])
            touches |= dot(normal, place) + dot(normal, vector(state.centre, 0)) - surfaces.planes[plane, 3] < TOUCHING
        down += touches
    return down


@helper(inline="llvm")
def state_of(wheels_down: float, slipped: bool) -> int:
    if wheels_down == 0:
        return Contact.AIRBORNE.value
    if wheels_down < 3:
        return Contact.SLIDE_ROCKING.value if slipped else Contact.ROCKING.value
    return Contact.SLIPPING.value if slipped else Contact.GRIPPING.value
