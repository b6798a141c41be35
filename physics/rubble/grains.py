"""Spheres in contact, on a rough floor. Lengths are in mean diameters d, masses in mean grains, and times in √(d/g).

A contact has a linear spring and a damper, a tangential spring capped at μN, and a rolling moment capped at μr·r·N.
Across a gap of under 0.02 d, a liquid bridge pulls with the Bond number and resists with its viscosity.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from physics.compiling import checkpoint, helper, kernel
from physics.units import Floats
from physics.vectors import Vector, cross, dot, plus

STIFFNESS, DAMPING = 2000.0, 11.0
BRIDGE = 0.02
_SKIN = 0.3  # neighbours are listed this far apart, and again once a grain has moved half as far
NEIGHBOURS = 20
_FLOOR_FRICTION, _FLOOR_ROLLING = 1.0, 0.5  # as of grains glued down

Indices = NDArray[np.int64]


class Grains(NamedTuple):
    """Advanced in place. Each grain lists its later neighbours; the last slot is for the floor."""

    radii: Floats
    poses: Floats  # (grains, 7)
    velocities: Floats  # (grains, 6): travel and spin, in fixed axes
    listed_at: Floats  # (grains, 3)
    neighbours: Indices  # (grains, NEIGHBOURS), ended by −1
    springs: Floats  # (grains, NEIGHBOURS + 1, 6): each contact's stretch in sliding and in rolling


class ContactLaws(NamedTuple):
    friction: float
    rolling: float
    bond: float
    viscous: float  # force for each unit of speed
    walls: tuple[float, float, float]  # smooth ones, at this |x|, |y| and radius


def step_grains(grains: Grains, laws: ContactLaws, gravities: Floats, h: float) -> None:
    """One step for each row of `gravities`, in g."""
    forces, step = np.zeros((len(grains.radii), 6)), 0
    while (step := _step_while_listed(grains, laws, gravities, step, h, forces)) < len(gravities):
        _list_neighbours(grains)


@kernel(fastmath=True)
def _step_while_listed(
    grains: Grains, laws: ContactLaws, gravities: Floats, first: int, h: float, forces: Floats
) -> int:
    """Returns the step that needs new lists of neighbours, or else the number of steps."""
    radii, poses, velocities, listed_at, neighbours, springs = grains
    for step in range(first, len(gravities)):
        checkpoint(step, 0, 300 * len(radii))
        gravity, strayed = gravities[step], 0.0
        for i in range(len(radii)):
            moved = poses[i, 0] - listed_at[i, 0], poses[i, 1] - listed_at[i, 1], poses[i, 2] - listed_at[i, 2]
            strayed = max(strayed, dot(moved, moved))
        if strayed > (_SKIN - BRIDGE) ** 2 / 4:
            return step
        for i in range(len(radii)):
            for slot in range(-1, NEIGHBOURS):
                j = neighbours[i, slot] if slot >= 0 else i
                if j < 0:
                    break
                _touch(poses, velocities, radii, springs, laws, forces, i, j, slot, h)
            _confine(poses, velocities, radii[i], laws.walls, forces, i)
        for i in range(len(radii)):
            mass = 8 * radii[i] ** 3
            for axis in range(3):
                velocities[i, axis] += h * (forces[i, axis] / mass + gravity[axis])
                velocities[i, 3 + axis] += h * forces[i, 3 + axis] / (0.4 * mass * radii[i] ** 2)
                poses[i, axis] += h * velocities[i, axis]
                forces[i, axis] = forces[i, 3 + axis] = 0.0
            w, own = poses[i, 3], (poses[i, 4], poses[i, 5], poses[i, 6])
            spin = velocities[i, 3], velocities[i, 4], velocities[i, 5]
            across = cross(spin, own)
            poses[i, 3] -= h / 2 * dot(own, spin)
            for axis in range(3):
                poses[i, 4 + axis] += h / 2 * (w * spin[axis] + across[axis])
    return len(gravities)


# Inlined by LLVM, it would round otherwise, and that is enough to change where each grain ends.
@helper(fastmath=True, inline="numba")
def _touch(
    poses: Floats,
    velocities: Floats,
    radii: Floats,
    springs: Floats,
    laws: ContactLaws,
    forces: Floats,
    i: int,
    j: int,
    slot: int,
    h: float,
) -> None:
    """Grain i with grain j, or with the floor if they are the same."""
    other = 1.0 * (i != j)
    x, y = other * (poses[i, 0] - poses[j, 0]), other * (poses[i, 1] - poses[j, 1])
    z = poses[i, 2] - other * poses[j, 2]
    reach = radii[i] + other * radii[j]
    squared = x * x + y * y + z * z if other else z * abs(z)
    if squared > (reach + BRIDGE) ** 2:
        for part in range(6):
            springs[i, slot, part] = 0.0
        return
    distance = np.sqrt(squared) if other else z
    normal = (x / distance, y / distance, z / distance) if other else (0.0, 0.0, 1.0)
    own, theirs = radii[i], other * radii[j]
    rims = (
        own * velocities[i, 3] + theirs * velocities[j, 3],
        own * velocities[i, 4] + theirs * velocities[j, 4],
        own * velocities[i, 5] + theirs * velocities[j, 5],
    )
    travel = (
        velocities[i, 0] - other * velocities[j, 0],
        velocities[i, 1] - other * velocities[j, 1],
        velocities[i, 2] - other * velocities[j, 2],
    )
    parting = dot(travel, normal)
    slip = plus(plus(travel, cross(rims, normal), -1.0), normal, -parting)
    load = max(STIFFNESS * (reach - distance) - DAMPING * parting, 0.0) if distance < reach else 0.0

    spin = (
        velocities[i, 3] - other * velocities[j, 3],
        velocities[i, 4] - other * velocities[j, 4],
        velocities[i, 5] - other * velocities[j, 5],
    )
    friction, rolling = (laws.friction, laws.rolling) if other else (_FLOOR_FRICTION, max(laws.rolling, _FLOOR_ROLLING))
    pull = _capped(springs, i, slot, 0, slip, normal, 2 / 7 * STIFFNESS, friction * load, h)
    moment = _capped(springs, i, slot, 3, spin, (0.0, 0.0, 0.0), STIFFNESS / 40, rolling * own * load, h)
    pull = plus(pull, slip, -0.1 * laws.viscous)
    push, twist = load - laws.bond - laws.viscous * parting, cross(pull, normal)
    for axis in range(3):
        force = push * normal[axis] + pull[axis]
        forces[i, axis] += force
        forces[j, axis] -= other * force
        forces[i, 3 + axis] += own * twist[axis] + moment[axis]
        forces[j, 3 + axis] += theirs * twist[axis] - other * moment[axis]


@helper(fastmath=True, inline="llvm")
def _capped(
    springs: Floats, i: int, slot: int, at: int, rate: Vector, normal: Vector, stiffness: float, most: float, h: float
) -> Vector:
    """The force of a damped spring, across `normal`, that gives way at `most`."""
    stretch = plus((springs[i, slot, at], springs[i, slot, at + 1], springs[i, slot, at + 2]), rate, h)
    stretch = plus(stretch, normal, -dot(stretch, normal))
    damped = plus(stretch, rate, DAMPING / STIFFNESS)
    size = stiffness * np.sqrt(dot(damped, damped))
    if size > most:
        stretch = damped = plus(damped, damped, most / size - 1)
    springs[i, slot, at], springs[i, slot, at + 1], springs[i, slot, at + 2] = stretch
    return plus((0.0, 0.0, 0.0), damped, -stiffness)


@helper(fastmath=True, inline="llvm")
def _confine(poses: Floats, velocities: Floats, radius: float, walls: Vector, forces: Floats, i: int) -> None:
    for wall in range(3):
        x, y = poses[i, 0] * (wall != 1), poses[i, 1] * (wall != 0)
        if x * x + y * y > (walls[wall] - radius) ** 2:
            distance = np.sqrt(x * x + y * y)
            speed = (x * velocities[i, 0] + y * velocities[i, 1]) / distance
            load = max(STIFFNESS * (distance + radius - walls[wall]) + DAMPING * speed, 0.0)
            forces[i, 0] -= load * x / distance
            forces[i, 1] -= load * y / distance


def _list_neighbours(grains: Grains) -> None:
    """By a sweep along x. A contact that stays listed keeps its spring."""
    order, found = np.argsort(grains.poses[:, 0], kind="stable"), np.full_like(grains.neighbours, -1)
    x, y, z = grains.poses[order, :3].T.copy()
    counts, widest = np.zeros(len(order), np.int64), 2 * grains.radii.max() + _SKIN
    _sweep(order, x, y, z, grains.radii[order], widest, found, counts)
    _carry_over(grains.neighbours, found, counts, grains.springs, np.empty((NEIGHBOURS, 6)))
    grains.neighbours[:], grains.listed_at[:] = found, grains.poses[:, :3]


@kernel(fastmath=True)
def _sweep(
    order: Indices, x: Floats, y: Floats, z: Floats, r: Floats, widest: float, found: Indices, counts: Indices
) -> None:
    count = len(order)
    for a in range(count):
        checkpoint(a, 0, 100 + count // 10)
        for b in range(a + 1, count):
            if x[b] - x[a] > widest:
                break
            if (x[b] - x[a]) ** 2 + (y[b] - y[a]) ** 2 + (z[b] - z[a]) ** 2 < (r[a] + r[b] + _SKIN) ** 2:
                i, j = min(order[a], order[b]), max(order[a], order[b])
                if counts[i] < NEIGHBOURS:
                    found[i, counts[i]] = j
                    counts[i] += 1


@kernel()
def _carry_over(neighbours: Indices, found: Indices, counts: Indices, springs: Floats, before: Floats) -> None:
    for i in range(len(counts)):
        for slot in range(NEIGHBOURS):
            for part in range(6):
                before[slot, part] = springs[i, slot, part]
        for slot in range(counts[i]):
            old = NEIGHBOURS - 1
            while old >= 0 and neighbours[i, old] != found[i, slot]:
                old -= 1
            for part in range(6):
                springs[i, slot, part] = before[old, part] if old >= 0 else 0.0
