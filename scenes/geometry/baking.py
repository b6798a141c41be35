"""Soft light, baked into a grid of cells: corners darken, and rooms are dimmer than the street.

Light from the sky is swept through the grid in 24 directions. Where it meets a surface it starts again, dim, and
recovers over a few cells, which stands for the light that bounces. Each cell keeps the mean of what passes it and the
way that it mostly comes from, so anything can be lit there, whichever way it faces and whether or not it was baked.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from physics.units import Floats

_OFF_A_SURFACE, _BOUNCED = 0.06, 0.74  # of the sky's light
_RECOVERY = 7.0  # cells
_FEATHER = 5  # cells at the grid's sides, over which it passes into what is round it
_SLANTS = tuple(itertools.product((-1, 1), repeat=2))

Cells = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class SoftLight:
    """A surface that faces along n takes `a + (rgb − ½)·n` of the open sky's light, with values from 0 to 1."""

    low: Floats  # (3,) m: the grid's corner
    cell: float  # m
    cells: NDArray[np.uint8]  # (z, y, x, 4)

    def at(self, points: Floats, normals: Floats) -> Floats:
        """From the nearest cell in front of each. A shader blends the eight nearest."""
        places = ((points - self.low) / self.cell + normals).astype(int)[:, ::-1]
        values = self.cells[tuple(places.clip(0, np.subtract(self.cells.shape[:3], 1)).T)] / 255
        return values[:, 3] + ((values[:, :3] - 0.5) * normals).sum(axis=1)


def baked(
    surfaces: Sequence[Floats], bounds: Floats, finest: float, most_cells: int, around: SoftLight | None = None
) -> SoftLight:
    """`surfaces` are triangles, (n, 3, 3) each. `bounds` (2, 3) stand on the ground, which is solid.

    At its sides it passes into the light `around` it, or else into open air.
    """
    size = bounds[1] - bounds[0]
    cell = max(finest, float(size.prod() / most_cells) ** (1 / 3))
    low = bounds[0] - _FEATHER * cell * np.array([1, 1, 0])
    shape = np.ceil(size / cell).astype(int) + _FEATHER * np.array([2, 2, 1])
    solid = _touched((np.concatenate([np.zeros((0, 3, 3)), *surfaces]) - low) / cell, shape)
    light = _into_solids(_swept(solid), solid)
    outer = _resampled(around, low, cell, shape) if around else _open_air(len(solid))
    z, y, x = np.ix_(*(np.arange(count)[::-1] / _FEATHER for count in solid.shape))
    inside = np.minimum(np.minimum(z, 1), np.minimum(np.minimum(y, y[:, ::-1]), np.minimum(x, x[..., ::-1])))
    # It has not seen the neighbours, and would show as a bright patch on the ground.
    rim = (inside[0] > 0.5) & (inside[0] < 1)
    light *= np.broadcast_to(outer, light.shape)[2:, 0, rim].sum() / light[2:, 0, rim].sum()
    light = outer + (light - outer) * inside.astype(np.float32)
    light[:3] += 0.5
    return SoftLight(low, cell, np.ascontiguousarray(np.moveaxis(255 * light.clip(0, 1) + 0.5, 0, -1), np.uint8))


def _resampled(light: SoftLight, low: Floats, cell: float, shape: NDArray[np.int64]) -> Cells:
    """(4, z, y, x), in the middles of another grid's cells."""
    values = np.moveaxis(light.cells, -1, 0).astype(np.float32)
    values /= 255
    values[:3] -= 0.5
    for axis, count in enumerate(shape):
        last = values.shape[3 - axis] - 1
        places = ((low[axis] + cell * (np.arange(count) + 0.5) - light.low[axis]) / light.cell - 0.5).clip(0, last)
        before, after = (values.take(own.astype(int), 3 - axis) for own in (np.floor(places), np.ceil(places)))
        values = before + (after - before) * (places % 1).astype(np.float32).reshape(-1, *(1,) * axis)
    return values


def _touched(triangles: Floats, shape: NDArray[np.int64]) -> NDArray[np.bool_]:
    """(z, y, x): the cells that any triangle passes through. Their corners are given in cells."""
    triangles = triangles[((triangles.max(axis=1) >= 0) & (triangles.min(axis=1) < shape)).all(axis=1)]
    facing = np.linalg.norm(triangles[:, [2, 0, 1]] - triangles[:, [1, 2, 0]], axis=2).argmax(axis=1)
    triangles = np.take_along_axis(triangles, (facing[:, None, None] + np.arange(3)[:, None]) % 3, axis=1)
    # From the corner that faces the longest side, so that a thin triangle takes few samples.
    corner, sides = triangles[:, 0].astype(np.float32), (triangles[:, 1:] - triangles[:, :1]).astype(np.float32)
    counts = np.ceil(1.2 * np.linalg.norm(sides, axis=2)).clip(1, 2 * shape.max()).astype(np.int32) + 1
    totals = counts.prod(axis=1)
    owners = np.repeat(np.arange(len(counts), dtype=np.int32), totals)
    steps = np.divmod(np.arange(len(owners)) - np.repeat(totals.cumsum() - totals, totals), counts[owners, 1])
    shares = (np.column_stack(steps) / (counts[owners] - 1)).astype(np.float32)
    within = shares.sum(axis=1) <= 1.001
    owners, shares = owners[within], shares[within]
    points = corner[owners] + shares[:, :1] * sides[owners, 0] + shares[:, 1:] * sides[owners, 1]
    cells = np.floor(points[points[:, 2] > 0.3]).astype(np.int32)  # what lies flat on the ground is the ground
    solid = np.zeros(shape[::-1], bool)
    solid[tuple(cells[((cells >= 0) & (cells < shape)).all(axis=1)].T[::-1])] = True
    return solid


@lru_cache(maxsize=8)
def _open_air(height: int) -> Cells:
    """(4, z, 1, 1), in the middle of a plain that is wide enough for the ground to dim it from every side."""
    return _swept(np.zeros((height, 41, 41), bool))[:, :, 20:21, 20:21].copy()


def _swept(solid: NDArray[np.bool_]) -> Cells:
    """(4, z, y, x): twice the mean of the light times the way that it comes from, along x, y and z; and its mean."""
    light = np.zeros((4, *solid.shape), np.float32)
    for axis in range(3):
        others, layers = [own for own in range(3) if own != axis], np.ascontiguousarray(np.moveaxis(solid, axis, 0))
        sums = np.zeros((4, *layers.shape), np.float32)
        for way, slant in itertools.product((-1, 1), _SLANTS):
            travel = (way, *slant)
            turned = tuple(slice(None, None, step) for step in travel)
            rising = travel[0 if axis == 0 else 1] > 0
            along = _along(layers[turned], from_the_ground=(axis == 0 and rising, axis != 0 and rising), rising=rising)
            sums[3] += along[turned]
            for own, step in zip(sums, travel, strict=False):
                (np.subtract if step > 0 else np.add)(own, along[turned], out=own)
        for own, place, weight in zip(sums, (axis, *others, -1), (2, 1, 1, 1.5**0.5), strict=True):
            light[2 - place] += np.moveaxis(own, 0, axis) * np.float32(weight / 1.5**0.5 / 24)
    return light


def _along(layers: NDArray[np.bool_], from_the_ground: tuple[bool, bool], rising: bool) -> Cells:
    """Light that crosses the layers in order, and slips by half a cell along both other axes with each.

    It enters by the first layer and by the first row and column of each; the first two may be the ground.
    """
    sky, kept = _BOUNCED if rising else 1.0, np.float32(np.exp(-1 / _RECOVERY))
    light = np.empty(layers.shape, np.float32)
    last = np.full(np.add(layers.shape[1:], 1), _OFF_A_SURFACE if from_the_ground[0] else sky, np.float32)
    if from_the_ground[1]:
        last[0] = _OFF_A_SURFACE
    for index, (layer, own) in enumerate(zip(layers, light, strict=True)):
        if from_the_ground[0]:
            last[0] = last[:, 0] = _BOUNCED + (_OFF_A_SURFACE - _BOUNCED) * kept**index
        rows = last[1:] + last[:-1]
        np.add(rows[:, 1:], rows[:, :-1], out=own)
        own *= np.float32(0.25)
        np.maximum(own, own * kept + np.float32(_BOUNCED * (1 - kept)), out=own)
        own[layer] = _OFF_A_SURFACE
        last[1:, 1:] = own
    return light


def _into_solids(light: Cells, solid: NDArray[np.bool_]) -> Cells:
    """Each cell takes the mean of the open ones round it, which smooths the rays and leaves no dark seam in a wall."""
    weights = np.where(solid, np.float32(0.01), np.float32(1))
    sums = np.concatenate([light * weights, weights[None]])
    for axis in (1, 2, 3):
        ahead, behind = ((slice(None),) * axis + (own,) for own in (slice(1, None), slice(None, -1)))
        before = sums * np.float32(0.3)
        sums[ahead] += before[behind]
        sums[behind] += before[ahead]
    return sums[:4] / sums[4]
