"""Any convex body on one point of contact: the one equation of every kind that rolls.

In the body's own axes, n is up, r(n) runs from the centre of mass to the contact, and k is a rotor's momentum. The
floor's force F, for each unit of mass, moves it by

    v′ = g* + F − ω×v        Iω′ = r×F − ω×(Iω + k)

Rolling, F keeps the contact's slip u = v + ω×r at zero. If that F leaves the friction cone, the body slides, with F on
the cone's edge; if it would have to pull, the body flies. The shape enters through r alone.
"""

from typing import NamedTuple

import numpy as np

from physics.compiling import checkpoint, helper, kernel
from physics.recording.path import Contact
from physics.robots.history import OWN, SLID, STATE
from physics.robots.sliding import friction_step
from physics.robots.stepping import Floor, gravity_at
from physics.units import Floats
from physics.vectors import Axes, Vector, axes_of, cross, dot, into, out_of, plus, turn, unit, vector

ELLIPSOID, RIMMED, PARABOLOID, SPINDLE = range(4)
CROWN = 0.05  # a thick disk's rim is rounded, as if over this angle in radians
_FLAT = 0.035  # rad: a face that comes this near to the floor settles on it
_ORIENTATION, _TRAVEL, _SPIN = 3, 7, 10  # in a state, after its position
# In a history: the state less its position, the contact r, and the friction that the floor's force takes.
ORIENTATION, TRAVEL, SPIN, CONTACT, FRICTION_USED = OWN, OWN + 4, OWN + 7, OWN + 10, OWN + 13
COLUMNS = FRICTION_USED + 1


class Roller(NamedTuple):
    """For each unit of mass."""

    shape: int
    sizes: tuple[float, float, float, float]  # as `contact_point` reads them
    inertia: Axes
    mobility: Axes  # the inertia's inverse
    rotor: Vector
    friction: float
    spin_friction: float  # m: the most torque about n, over the load


@helper()
def contact_point(shape: int, sizes: tuple[float, float, float, float], n: Vector) -> Vector:
    """The point of the surface whose outward normal is −n. Bodies of revolution turn about their third axis."""
    a, b, c, d = sizes
    if shape == ELLIPSOID:  # its semi-axes, and how far its centre of mass lies below its middle
        scale = -1 / np.sqrt((a * n[0]) ** 2 + (b * n[1]) ** 2 + (c * n[2]) ** 2)
        return scale * a * a * n[0], scale * b * b * n[1], scale * c * c * n[2] + d
    level = np.sqrt(n[0] ** 2 + n[1] ** 2) + 1e-300
    if shape == RIMMED:  # a circle of radius a, drawn out by b to each side and padded by c
        drawn = b / np.sqrt(n[2] ** 2 + CROWN**2)
        radius, height = a + (c + drawn * CROWN**2) * level, -(c + drawn * (1 + CROWN**2)) * n[2]
    elif shape == PARABOLOID:  # of radius a and height b, with its tip below
        radius = a * a / (2 * b) * level / n[2] if 2 * b * n[2] > a * level else a
        height = b * ((radius / a) ** 2 - 2 / 3)
    else:  # an arc from tip to tip, of waist radius a and half-length b
        arc = (a * a + b * b) / (2 * a)
        radius, height = max(arc * level - arc + a, 0.0), min(max(-arc * n[2], -b), b)
    return -radius * n[0] / level, -radius * n[1] / level, height


@kernel()
def roll(history: Floats, floor: Floor, body: Roller, state: Floats, trial: Floats, rates: Floats) -> None:
    """`state` is a position, an orientation, and v and ω. Steps are Runge and Kutta's, each in one kind of contact.

    `trial` and `rates` are room for one state, and for its rates at the four stages.
    """
    parts, h = floor[3], floor[2] / floor[3]
    touching, lying, slid, used = True, False, 0.0, 0.0
    for sample in range(len(history)):
        gravest = Contact.TOPPLED.value * lying
        for part in range(parts * (sample > 0)):
            checkpoint((sample - 1) * parts + part, len(history) * parts, 1000)
            gravity = gravity_at(floor, sample, (part + 0.5) / parts)
            if lying:
                slid += _slide_flat(state, gravity, body.friction, h)
                continue
            contact, against, force, slip = _choose(body, state, gravity, touching, h)
            load = dot(force, into(axes_of(state[_ORIENTATION:]), (0.0, 0.0, 1.0)))
            for stage in range(4):
                share = 0.5 * ((stage + 1) // 2)
                for index in range(13):
                    trial[index] = state[index] + share * h * rates[stage - 1, index]
                _rates(body, trial, gravity_at(floor, sample, (part + share) / parts), contact, against, rates[stage])
            for index in range(13):
                state[index] += h / 6 * (rates[0, index] + 2 * (rates[1, index] + rates[2, index]) + rates[3, index])
            turn(state[_ORIENTATION:_TRAVEL], (0.0, 0.0, 0.0), 0.0)  # only to keep it a unit quaternion
            n = into(axes_of(state[_ORIENTATION:]), (0.0, 0.0, 1.0))
            lowest = -dot(contact_point(body.shape, body.sizes, n), n)
            touching = contact is not Contact.AIRBORNE or state[2] <= lowest
            state[2] = lowest if touching else state[2]
            if body.spin_friction > 0:
                response = into(body.mobility, n)
                spin = dot(vector(state, _SPIN), n) / dot(response, n)
                _add(state, _SPIN, response, friction_step(spin, 0.0, body.spin_friction * load * h)[0] - spin)
            used = np.sqrt(max(dot(force, force) - load * load, 0.0)) / load if load > 0 else 0.0
            slid, gravest = slid + h * slip, max(gravest, contact.value)
            has_a_face = body.shape == RIMMED or (body.shape == PARABOLOID and n[2] < 0)
            if has_a_face and touching and n[0] ** 2 + n[1] ** 2 < _FLAT**2:
                lying = _lay_flat(body, state, n)
        r = contact_point(body.shape, body.sizes, into(axes_of(state[_ORIENTATION:]), (0.0, 0.0, 1.0)))
        row = history[sample]
        for index in range(13):
            row[index if index < 3 else index + OWN - 3] = state[index]
        row[CONTACT], row[CONTACT + 1], row[CONTACT + 2] = r
        row[STATE], row[SLID], row[FRICTION_USED] = gravest, slid, used * (not lying)


@helper()
def _add(state: Floats, start: int, change: Vector, times: float) -> None:
    state[start], state[start + 1], state[start + 2] = plus(vector(state, start), change, times)


@helper()
def _response(body: Roller, r: Vector, force: Vector) -> Vector:
    """How a force at the contact changes the slip."""
    return plus(force, cross(into(body.mobility, cross(r, force)), r), 1.0)


@helper()
def _to_cancel(body: Roller, r: Vector, slip: Vector) -> Vector:
    """The force, or the impulse, whose response is −slip. By Cramer's rule."""
    x = _response(body, r, (1.0, 0.0, 0.0))
    y = _response(body, r, (0.0, 1.0, 0.0))
    z = _response(body, r, (0.0, 0.0, 1.0))
    scale = -1 / dot(x, cross(y, z))
    return scale * dot(slip, cross(y, z)), scale * dot(slip, cross(z, x)), scale * dot(slip, cross(x, y))


@helper()
def _unforced(body: Roller, state: Floats, gravity: Vector) -> tuple[Vector, Vector, Vector, Vector, Vector, Vector]:
    """n, r and the slip; and what v′, ω′ and the slip's rate would be without the floor."""
    axes, v, spin = axes_of(state[_ORIENTATION:]), vector(state, _TRAVEL), vector(state, _SPIN)
    n = unit(into(axes, (0.0, 0.0, 1.0)))
    r, rising, nudge = contact_point(body.shape, body.sizes, n), cross(n, spin), 1e-5 / np.sqrt(1 + dot(spin, spin))
    early = contact_point(body.shape, body.sizes, plus(n, rising, -nudge))
    travelled = plus(contact_point(body.shape, body.sizes, plus(n, rising, nudge)), early, -1.0)
    falling = plus(into(axes, gravity), cross(v, spin), 1.0)
    turning = into(body.mobility, cross(plus(into(body.inertia, spin), body.rotor, 1.0), spin))
    slipping = plus(plus(falling, cross(turning, r), 1.0), cross(spin, travelled), 0.5 / nudge)
    return n, r, plus(v, cross(spin, r), 1.0), falling, turning, slipping


@helper()
def _on_the_cone(body: Roller, r: Vector, n: Vector, against: Vector, sinking: float) -> Vector:
    """The force, or the impulse, that rubs `against` a slip and stops the contact from sinking at that rate."""
    edge = plus(n, against, -body.friction)
    # Past Painlevé's limit friction would wedge the body; the floor under this keeps its force finite.
    return plus((0.0, 0.0, 0.0), edge, max(sinking, 0.0) / max(dot(n, _response(body, r, edge)), 0.2))


@helper()
def _level(a: Vector, n: Vector) -> Vector:
    return plus(a, n, -dot(a, n))


@helper()
def _within_the_cone(force: Vector, n: Vector, friction: float) -> bool:
    return dot(force, n) > 0 and dot(_level(force, n), _level(force, n)) <= (friction * dot(force, n)) ** 2


@helper()
def _strike(body: Roller, state: Floats, r: Vector, impulse: Vector) -> None:
    _add(state, _TRAVEL, impulse, 1.0)
    _add(state, _SPIN, into(body.mobility, cross(r, impulse)), 1.0)


@helper()
def _choose(
    body: Roller, state: Floats, gravity: Vector, touching: bool, h: float
) -> tuple[Contact, Vector, Vector, float]:
    """The next step's contact, the slip's direction in fixed axes, the floor's force, and the slip's speed."""
    none = (0.0, 0.0, 0.0)
    if not touching:
        return Contact.AIRBORNE, none, none, 0.0
    n, r, slip, _, _, slipping = _unforced(body, state, gravity)
    stopping, holding = _to_cancel(body, r, slip), _to_cancel(body, r, slipping)
    needed = plus(holding, stopping, 1 / h)
    if _within_the_cone(needed, n, body.friction):
        _strike(body, state, r, stopping)
        return Contact.GRIPPING, none, needed, 0.0
    speed = np.sqrt(dot(_level(slip, n), _level(slip, n)))
    slow = speed < 8 * h * body.friction * abs(dot(holding, n))  # then it slips the way that it cannot be held
    against = unit(plus(_level(plus(none, needed, -1.0) if slow else slip, n), (1e-100, 1e-100, 1e-100), 1.0))
    _strike(body, state, r, _on_the_cone(body, r, n, against, -dot(slip, n)))
    force = _on_the_cone(body, r, n, against, -dot(slipping, n) - dot(slip, cross(n, vector(state, _SPIN))))
    if dot(force, n) <= 0 or dot(slip, n) > 1e-4:
        return Contact.AIRBORNE, none, none, 0.0
    return Contact.SLIPPING, out_of(axes_of(state[_ORIENTATION:]), against), force, speed


@helper()
def _rates(body: Roller, state: Floats, gravity: Vector, contact: Contact, against: Vector, rates: Floats) -> None:
    n, r, slip, falling, turning, slipping = _unforced(body, state, gravity)
    axes, spin, force = axes_of(state[_ORIENTATION:]), vector(state, _SPIN), (0.0, 0.0, 0.0)
    if contact is Contact.GRIPPING:
        force = _to_cancel(body, r, slipping)
    elif contact is Contact.SLIPPING:
        force = _on_the_cone(body, r, n, into(axes, against), -dot(slipping, n) - dot(slip, cross(n, spin)))
    own = vector(state, _ORIENTATION + 1)
    rates[0], rates[1], rates[2] = out_of(axes, vector(state, _TRAVEL))
    rates[3] = -dot(own, spin) / 2
    rates[4], rates[5], rates[6] = plus((0.0, 0.0, 0.0), plus(cross(own, spin), spin, state[_ORIENTATION]), 0.5)
    rates[7], rates[8], rates[9] = plus(falling, force, 1.0)
    rates[10], rates[11], rates[12] = plus(turning, into(body.mobility, cross(r, force)), 1.0)


@helper()
def _lay_flat(body: Roller, state: Floats, n: Vector) -> bool:
    """The last two degrees of the fall, in which a rim's rattle grows without bound, are taken at once."""
    face, (x, y, _) = (0.0, 0.0, np.sign(n[2])), out_of(axes_of(state[_ORIENTATION:]), vector(state, _TRAVEL))
    turn(state[_ORIENTATION:_TRAVEL], cross(face, n), 1.0)
    state[2] = -dot(contact_point(body.shape, body.sizes, face), face)
    state[_TRAVEL], state[_TRAVEL + 1], state[_TRAVEL + 2] = into(axes_of(state[_ORIENTATION:]), (x, y, 0.0))
    _add(state, _SPIN, vector(state, _SPIN), -1.0)
    return True


@helper()
def _slide_flat(state: Floats, gravity: Vector, friction: float, h: float) -> float:
    axes = axes_of(state[_ORIENTATION:])
    free = plus(out_of(axes, vector(state, _TRAVEL)), gravity, h)
    x, y = friction_step(free[0], free[1], h * friction * max(-gravity[2], 0.0))
    state[_TRAVEL], state[_TRAVEL + 1], state[_TRAVEL + 2] = into(axes, (x, y, 0.0))
    _add(state, 0, (x, y, 0.0), h)
    return h * np.hypot(x, y)
