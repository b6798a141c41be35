"""The rover's mesh: wheels, a chassis, a mast with a camera head, and a lamp, in the proportions of its parameters."""

import math
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

import numpy as np

from physics.robots.rover.body import WHEELS
from physics.robots.rover.parameters import Rover
from physics.rotations import rotation
from scenes.geometry import mesh
from scenes.geometry.mesh import Mesh
from scenes.robots.assembly import Move, Signals, shifted, spanning
from scenes.theme import Theme, mix

_MAST_PIECES = 9
_HEAD = 0.15  # wheelbases high


def rover_moves(robot: Rover, signals: Signals) -> dict[str, Move]:
    moves: dict[str, Move] = {}
    for wheel, (x, y) in enumerate((WHEELS * (robot.wheelbase, robot.track)).tolist(), 1):
        travel = (
            signals["front_wheels" if x > 0 else "rear_wheels"] + signals["left_wheels" if y > 0 else "right_wheels"]
        )
        lift = signals["twist"] if x * y > 0 else -signals["twist"]
        moves[f"wheel {wheel}"] = (
            rotation(1, math.degrees(travel / robot.wheel_radius)),
            (x, y, robot.wheel_radius + lift),
        )
    if robot.mast.length:
        levels, tip = np.linspace(_stack(robot), _neck(robot), _MAST_PIECES + 1), (signals["mast_x"], signals["mast_y"])
        along = np.clip((levels - robot.mast_foot) / max(levels[-1] - robot.mast_foot, 1e-9), 0, 1)
        line = np.column_stack([np.outer(along**2 * (3 - along) / 2, tip), levels])
        moves |= {f"mast {piece}": spanning(*ends) for piece, ends in enumerate(pairwise(line), 1)}
        moves["head"] = shifted(*line[-1, :2])
    return moves


def _neck(robot: Rover) -> float:
    """The height of its head's underside."""
    return robot.height - _HEAD * robot.wheelbase


def _stack(robot: Rover) -> float:
    """The top of its equipment. A high centre of mass is a tall stack."""
    b, high = robot.wheelbase, 1.7 * robot.com_height
    return max(2.3 * robot.wheel_radius + 0.07 * b, min(high - 0.1 * b, high + (0.42 - 2.2 * _HEAD) * b))


@lru_cache(maxsize=4)
def unit_wheel(theme: Theme) -> Mesh:
    """Of radius 1 and width 1, about the y axis."""
    tyre = mix(theme.rubber, theme.steel, 0.1)
    parts = [
        mesh.cylinder((0, -0.5, 0), (0, 0.5, 0), 0.93, tyre, sides=24),
        mesh.cylinder((0, -0.54, 0), (0, 0.54, 0), 0.54, theme.steel, sides=20),
        mesh.cylinder((0, -0.66, 0), (0, 0.66, 0), 0.2, theme.paint, sides=10),
        mesh.box((0.26, 0.5), (-0.57, 0.57), (-0.09, 0.09), tyre).without_edges(),  # a mark that shows it turning
    ]
    lug = mesh.box((-0.11, 0.11), (-0.49, 0.49), (-1, -0.85), tyre).without_edges()
    return mesh.join(parts + [lug.turned(rotation(1, angle)) for angle in np.arange(0, 360, 22.5)])


def rover_parts(theme: Theme, robot: Rover) -> dict[str, Mesh]:
    """It faces x, and its wheels touch z = 0."""
    track, com_height, height = robot.track, robot.com_height, robot.height
    b, dark = robot.wheelbase, mix(theme.rubber, theme.steel, 0.22)
    radius, tyre_width = robot.wheel_radius, robot.tyre_width
    wheel = replace(unit_wheel(theme), points=unit_wheel(theme).points * (radius, tyre_width, radius))
    side, belly, deck = track / 2 - 0.6 * tyre_width, robot.clearance, 2.3 * radius
    parts = [
        mesh.cylinder((x, -track / 2, radius), (x, track / 2, radius), 0.16 * radius, dark, sides=6).without_edges()
        for x in (-b / 2, b / 2)
    ]
    waist = 1.45 * radius
    profile = [(-0.52, belly), (0.5, belly), (0.66, waist), (0.5, deck), (-0.56, deck), (-0.64, waist)]
    rings = [[(x * b, y, z) for x, z in profile] for y in (side, -side)]
    parts.append(mesh.prism(rings[0], rings[1], theme.paint))
    parts.append(mesh.box((-0.24 * b, 0.24 * b), (-1.02 * side, 1.02 * side), (1.05 * radius, 1.3 * radius), dark))

    head, stack = _HEAD * b, _stack(robot)
    tiers = np.linspace(deck, stack, 1 + max(1, round((stack - deck) / (0.5 * b))))
    for tier in range(len(tiers) - 1):
        colour = theme.paint if tier % 2 else mix(theme.steel, "#ffffff", 0.6)
        parts.append(
            mesh.box((-0.34 * b, 0.28 * b), (-0.8 * side, 0.8 * side), tiers[tier : tier + 2].tolist(), colour)
        )
    if com_height > 0.6 * min(b, track):
        parts.append(_cage(theme, (b / 2 + radius, track / 2 + tyre_width / 2), deck, 2 * com_height, 0.016 * b))
    mast, eye = 0 if robot.mast.length else 0.14 * b, height - head / 2
    top = (
        []
        if robot.mast.length
        else [mesh.cylinder((mast, 0, stack), (mast, 0, _neck(robot)), 0.028 * b, dark, sides=8)]
    )
    top.append(
        mesh.box((mast - 0.12 * b, mast + 0.13 * b), (-0.14 * b, 0.14 * b), (height - head, height), theme.paint)
    )
    parts += [
        mesh.cylinder((-0.46 * b, 0.5 * side, deck), (-0.52 * b, 0.5 * side, deck + 0.5 * b), 0.007 * b, dark, sides=4),
        mesh.cylinder(
            (0.33 * b, -0.4 * side, deck + 0.05 * b),
            (0.46 * b, -0.4 * side, deck + 0.05 * b),
            0.04 * b,
            dark,
            tip=0.058 * b,
            sides=10,
        ),
        mesh.cylinder(
            (0.46 * b, -0.4 * side, deck + 0.05 * b),
            (0.5 * b, -0.4 * side, deck + 0.05 * b),
            0.056 * b,
            theme.lamp,
            tip=0.03 * b,
            sides=10,
        ).unlit(),
        mesh.cylinder(
            (-0.2 * b, -0.3 * side, stack),
            (-0.2 * b, -0.3 * side, stack + 0.07 * b),
            0.04 * b,
            "#e5484d",
            tip=0.03 * b,
            sides=10,
        ),
    ]
    for y in (-0.07 * b, 0.07 * b):
        top.append(mesh.cylinder((mast + 0.13 * b, y, eye), (mast + 0.2 * b, y, eye), 0.052 * b, dark, sides=10))
        top.append(
            mesh.cylinder((mast + 0.2 * b, y, eye), (mast + 0.21 * b, y, eye), 0.036 * b, theme.lens, sides=10).unlit()
        )
    pole = mesh.cylinder((0, 0, 0), (1, 0, 0), 0.012, mix(theme.rubber, theme.steel, 0.6), sides=8)
    return {
        **{f"wheel {number}": wheel for number in range(1, len(WHEELS) + 1)},
        "chassis": mesh.join(parts),
        **{f"mast {piece}": pole for piece in range(1, _MAST_PIECES + 1) if robot.mast.length},
        "head": mesh.join(top),
    }


def _cage(theme: Theme, reach: tuple[float, float], deck: float, top: float, tube: float) -> Mesh:
    """A roll cage as wide as the wheels, on which a tall robot lies when it has toppled."""
    ring = [(x * (reach[0] - tube), y * (reach[1] - tube), top - tube) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    bars = [*pairwise([*ring, ring[0]]), *(((0.68 * x, 0.55 * y, 0.9 * deck), (x, y, z)) for x, y, z in ring)]
    return mesh.join(mesh.cylinder(start, end, tube, theme.steel, sides=6) for start, end in bars)
