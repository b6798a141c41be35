"""Pieces of rubble, as arrays while a pile is made, and then as bodies. Places are from its middle."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Self

import numpy as np
from numpy.typing import NDArray

from physics.rotations import matrices_of
from physics.units import Floats
from physics.world.body import Body, Mover
from physics.world.heights import heights_of
from physics.world.materials import BRICK, BROKEN_BLOCK, BROKEN_SLAB, FINES, GRAIN, TIMBER
from physics.world.shapes import Prism, Shape, ball

# Every piece is a tapering prism: a ring of corners, anticlockwise from above, and a second ring over it.
RING = 5


class Piece(IntEnum):
    SLAB = 0
    BLOCK = 1
    BRICK = 2
    BEAM = 3
    FINES = 4
    GRAIN = 5


_MADE_OF = dict(zip(Piece, (BROKEN_SLAB, BROKEN_BLOCK, BRICK, TIMBER, FINES, GRAIN), strict=True))


@dataclass(frozen=True)
class Pile:
    corners: Floats  # (pieces, 2 * RING, 3) m, in each piece's own axes
    kinds: NDArray[np.int8]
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
        return heights_of(self.placed().reshape(-1, 2, RING, 3), x, y)

    def bodies(self, middle: Floats, friction: float, group: str, mover: Mover) -> tuple[Body, ...]:
        """With its middle at that place in the world. `mover` moves the loose ones."""
        return tuple(
            Body(
                f"piece {index + 1}",
                (_shape(self.corners[index], Piece(self.kinds[index])),),
                middle + self.positions[index],
                self.orientations[index],
                mover if index < self.loose else Mover.CARRIER,
                group=group,
                friction=friction,
            )
            for index in range(len(self.kinds))
        )


def _shape(corners: Floats, kind: Piece) -> Shape:
    if kind is Piece.GRAIN:
        return ball((0, 0, 0), float(corners[-1, 2]), GRAIN)
    return Prism(corners.reshape(2, RING, 3), _MADE_OF[kind])


def broken(sizes: Floats, dice: np.random.RandomState) -> Floats:
    """Corners of pieces that measure `sizes` (pieces, 3): skewed rectangles that have lost one corner."""
    count = len(sizes)
    ring = np.array([(-1, -1), (1, -1), (1, 0.35), (0.4, 1), (-1, 1)]) + dice.uniform(-0.16, 0.16, (count, RING, 2))
    rings = [np.dstack([taper * ring, np.full((count, RING), z)]) for taper, z in ((1, -1), (0.86, 1))]
    return np.hstack(rings) * sizes[:, None] / 2
