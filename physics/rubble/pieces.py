"""Pieces of rubble, at one instant and over a run. Places are from the rubble's middle, on the ground."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Self

import numpy as np
from numpy.typing import NDArray

from physics.recording.path import matrices_of
from physics.units import Floats

# Every piece is a tapering prism: a ring of corners, anticlockwise from above, and a second ring over it.
RING = 5
_LOW = np.arange(RING)
SIDES = np.column_stack([_LOW, np.roll(_LOW, -1), np.roll(_LOW, -1) + RING, _LOW + RING])
ENDS = np.array([_LOW + RING, _LOW[::-1]])
_FACES = np.vstack([SIDES[:, :3], ENDS[:, [0, 1, 3]]])  # three corners of each


class Material(IntEnum):
    SLAB = 0
    BLOCK = 1
    BRICK = 2
    BEAM = 3
    FINES = 4  # the dust and chips that fill a pile
    GRAIN = 5


@dataclass(frozen=True)
class Pile:
    corners: Floats  # (pieces, 2 * RING, 3) m, in each piece's own axes
    materials: NDArray[np.int8]
    positions: Floats  # (pieces, 3) m
    orientations: Floats  # (pieces, 4)
    loose: int  # so many of the first pieces can move

    def placed(self) -> Floats:
        """The corners, where they lie."""
        return self.corners @ matrices_of(self.orientations).swapaxes(1, 2) + self.positions[:, None]

    def moved(self, poses: Floats) -> Self:
        """With its loose pieces at `poses`, (loose, 7): a position and an orientation each."""
        positions = np.vstack([poses[:, :3], self.positions[self.loose :]])
        return replace(
            self, positions=positions, orientations=np.vstack([poses[:, 3:], self.orientations[self.loose :]])
        )

    def heights(self, x: Floats, y: Floats) -> Floats:
        """(x, y) m: the top of the rubble over a grid of rising coordinates."""
        heights, placed = np.zeros((len(x), len(y))), self.placed()
        first, second, third = placed[:, _FACES].transpose(2, 0, 1, 3)
        normals = np.cross(second - first, third - first)
        offsets = (normals * first).sum(axis=2)
        normals[..., 2] = np.where(np.abs(normals[..., 2]) < 1e-12, 1e-12, normals[..., 2])
        columns, rows = (
            np.searchsorted(grid, [placed[..., axis].min(axis=1), placed[..., axis].max(axis=1)]).T
            for axis, grid in enumerate((x, y))
        )
        for normal, offset, column, row in zip(normals, offsets, columns, rows, strict=True):
            box = slice(*column), slice(*row)
            levels = (offset - x[box[0], None, None] * normal[:, 0] - y[box[1], None] * normal[:, 1]) / normal[:, 2]
            top, bottom = levels[..., normal[:, 2] > 0].min(axis=2), levels[..., normal[:, 2] < 0].max(axis=2)
            heights[box] = np.maximum(heights[box], np.where(top >= bottom, top, 0))
        return heights


@dataclass(frozen=True, eq=False)
class Debris:
    """A pile over a run."""

    pile: Pile
    reach: float  # m along x, from its middle to its foot
    times: Floats  # (frames,) s, rising
    poses: Floats  # (frames, loose, 7)

    def at(self, time: float) -> Floats:
        frame = min(max(int(np.searchsorted(self.times, time)), 1), len(self.times) - 1)
        share = np.interp(time, self.times[frame - 1 : frame + 1], (0, 1))
        poses = self.poses[frame - 1] + share * (self.poses[frame] - self.poses[frame - 1])
        poses[:, 3:] /= np.linalg.norm(poses[:, 3:], axis=1, keepdims=True)
        return poses

    @property
    def shifts(self) -> Floats:
        """(loose,) m: how far each piece ended from where it began."""
        return np.linalg.norm(self.poses[-1, :, :3] - self.poses[0, :, :3], axis=1)


def broken(sizes: Floats, dice: np.random.RandomState) -> Floats:
    """Corners of pieces that measure `sizes` (pieces, 3): skewed rectangles that have lost one corner."""
    count = len(sizes)
    ring = np.array([(-1, -1), (1, -1), (1, 0.35), (0.4, 1), (-1, 1)]) + dice.uniform(-0.16, 0.16, (count, RING, 2))
    rings = [np.dstack([taper * ring, np.full((count, RING), z)]) for taper, z in ((1, -1), (0.86, 1))]
    return np.hstack(rings) * sizes[:, None] / 2
