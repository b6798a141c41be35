"""A fallen slab that lies at exactly the given slope, on a heap of broken pieces."""

from functools import cache, lru_cache
from itertools import pairwise

import numpy as np

from physics.rotations import rotation
from physics.rubble.parameters import SLOPE_HALF_WIDTH, SLOPE_LENGTH
from physics.units import Floats
from physics.world.body import Body
from physics.world.materials import BRICK, BROKEN_BLOCK, CONCRETE, FINES, REBAR
from physics.world.shapes import Cylinder, Prism
from physics.world.world import SLOPE, Area

_PIECES = 130
_THICKNESS = 0.17  # m, of the slab
_SPREAD = 1.15  # m that the heap reaches past the slab's sides and its top


@lru_cache(maxsize=4)
def fallen_slab(foot: float, slope_deg: float, length: float) -> tuple[tuple[Body, ...], Area]:
    """Its top starts on the ground at x = `foot`, and rises along x. It is made at the usual length, then scaled."""
    scale, turn = length / SLOPE_LENGTH, rotation(1, -slope_deg)
    reach, _, height = SLOPE_LENGTH * turn[:, 0]
    far, side = SLOPE_LENGTH, SLOPE_HALF_WIDTH
    outline = [
        (0, -side),
        (far - 0.25, -side),
        (far, -0.45),
        (far - 0.04, 0.3),
        (far - 0.45, side),
        (0.25, side),
        (0, 0.5),
    ]
    rings = np.array([np.insert(outline, 2, z, axis=1) for z in (-_THICKNESS, 0)]) @ turn.T
    bars = (
        Cylinder(
            scale * turn @ (far - 0.4, y, -0.09),
            scale * turn @ (far + 0.3, 1.1 * y, -0.09 - 0.1 * y),
            0.014 * scale,
            REBAR,
        )
        for y in (-0.6, -0.2, 0.2, 0.6)
    )
    materials = (BRICK if index % 7 == 3 else BROKEN_BLOCK for index in range(_PIECES))
    heap = (
        *(Prism(scale * own, FINES) for own in _core(reach, height)),
        *(Prism(scale * own, made_of) for own, made_of in zip(_strewn(reach, height), materials, strict=True)),
    )
    place, wide = np.array([foot, 0, 0]), SLOPE_HALF_WIDTH + _SPREAD
    bodies = (
        Body("fallen slab", (Prism(scale * rings, CONCRETE), *bars), place, group=SLOPE),
        Body("heap", heap, place, group=SLOPE),
    )
    return bodies, Area(place, scale * np.array([(0, -wide, 0), (reach + _SPREAD, wide, height)]))


def _heap_height(reach: float, height: float, x: Floats, y: Floats) -> Floats:
    """Under the slab, and falling away beside and behind it."""
    under = np.clip(x * height / reach, 0, height) - _THICKNESS * SLOPE_LENGTH / reach
    away = np.hypot(np.maximum(np.abs(y) - 0.7, 0), np.maximum(x - reach + 0.2, 0)) / (_SPREAD + 0.2)
    return np.maximum(np.maximum(under, 0.12 * (x > 0.5)) * (1 - away), 0)


def _core(reach: float, height: float) -> list[Floats]:
    """Slices across x, each a trapezium in section."""
    x = np.append(np.linspace(0.1, reach - 0.2, 5), np.linspace(reach, reach + _SPREAD, 3))
    tops = np.minimum(_heap_height(reach, height, x, 0 * x) - 0.1, x * height / reach - 0.2).clip(0)
    feet = 0.7 + (_SPREAD + 0.2) * tops / (max(tops.max(), 1e-9) + 0.1) ** 0.5 / (tops + 0.1) ** 0.5
    sections = [
        [(along, -foot, -0.01), (along, foot, -0.01), (along, 0.7, top), (along, -0.7, top)]
        for along, foot, top in zip(x, feet, tops, strict=True)
    ]
    return [own for own in map(np.array, pairwise(sections)) if own[..., 2].max() > 0]


def _strewn(reach: float, height: float) -> list[Floats]:
    corners, places, counts = _pieces()
    x, y = 0.45 + places[:, 0] * (reach + _SPREAD - 0.5), places[:, 1] * (0.8 + _SPREAD)
    middles = np.column_stack([x, y, _heap_height(reach, height, x, y) * places[:, 2] + 0.03])
    corners = corners + np.repeat(middles, counts, axis=0)
    # No piece pokes through the slab or hides its edge.
    under = corners[:, 0] < reach
    ceiling = np.clip(corners[:, 0] * height / reach, 0, height + 0.1)
    corners[:, 2] = np.minimum(corners[:, 2], np.where(under, ceiling - _THICKNESS, np.maximum(ceiling, 0.35)))
    return [
        corners[end - count : end].reshape(2, -1, 3)
        for end, count in zip(np.cumsum(counts).tolist(), counts, strict=True)
    ]


@cache
def _pieces() -> tuple[Floats, Floats, list[int]]:
    """The pieces' corners about the origin; each one's place in the heap; and how many corners it has."""
    dice, pieces = np.random.RandomState(7), []
    for index in range(_PIECES):
        is_slab, is_brick = index % 4 == 0, index % 7 == 3
        size = dice.uniform(0.3, 0.5) if is_slab else dice.uniform(0.12, 0.18 if is_brick else 0.3)
        sides = 5 if is_slab else 4
        angles = 2 * np.pi * (np.arange(sides) + dice.uniform(-0.2, 0.2, sides)) / sides
        ring = size * np.column_stack([np.cos(angles), 0.75 * np.sin(angles), np.zeros(sides)])
        half = np.array([0, 0, 0.06 if is_slab else 0.42 * size])
        turn = (
            rotation(0, dice.uniform(-35, 35)) @ rotation(1, dice.uniform(-35, 35)) @ rotation(2, dice.uniform(0, 360))
        )
        pieces.append(np.vstack([ring - half, 0.88 * ring + half]) @ turn.T)
    # Golden-ratio steps spread them evenly; most lie on the flanks, where the slab does not hide them.
    order = np.arange(_PIECES)
    across = 2 * (order * 0.618034 % 1) - 1
    along, lift = ((order + 0.5) / _PIECES) ** 0.75, dice.uniform(0.85, 1, _PIECES)
    places = np.column_stack([along, np.sign(across) * np.abs(across) ** 0.8, lift])
    return np.vstack(pieces), places, [len(piece) for piece in pieces]
