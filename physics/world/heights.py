"""The top of convex solids, as a map."""

from collections.abc import Iterable

import numpy as np

from physics.units import Floats


def heights_of(prisms: Iterable[Floats], x: Floats, y: Floats) -> Floats:
    """(x, y) m, over a grid of rising coordinates. Each prism is two rings of corners, (2, corners, 3)."""
    heights, alike = np.zeros((len(x), len(y))), dict[int, list[Floats]]()
    for rings in prisms:
        alike.setdefault(rings.shape[1], []).append(rings)
    for group in alike.values():
        _raise(heights, np.array(group), x, y)
    return heights


def _raise(heights: Floats, prisms: Floats, x: Floats, y: Floats) -> None:
    low, high, far = prisms[:, 0], prisms[:, 1], prisms.shape[2] // 2 + 1
    following = np.roll(low, -1, axis=1)
    # Three corners of each side, of the top and of the bottom.
    first = np.hstack([low, high[:, :1], low[:, :1]])
    second = np.hstack([following, high[:, 1:2], low[:, far : far + 1]])
    third = np.hstack([np.roll(high, -1, axis=1), high[:, far : far + 1], low[:, 1:2]])
    normals = np.cross(second - first, third - first)
    offsets = (normals * first).sum(axis=2)
    normals[..., 2] = np.where(np.abs(normals[..., 2]) < 1e-12, 1e-12, normals[..., 2])
    columns, rows = (
        np.searchsorted(grid, [prisms[..., axis].min(axis=(1, 2)), prisms[..., axis].max(axis=(1, 2))]).T
        for axis, grid in enumerate((x, y))
    )
    for normal, offset, column, row in zip(normals, offsets, columns, rows, strict=True):
        box = slice(*column), slice(*row)
        levels = (offset - x[box[0], None, None] * normal[:, 0] - y[box[1], None] * normal[:, 1]) / normal[:, 2]
        top, bottom = levels[..., normal[:, 2] > 0].min(axis=2), levels[..., normal[:, 2] < 0].max(axis=2)
        heights[box] = np.maximum(heights[box], np.where(top >= bottom, top, 0))
