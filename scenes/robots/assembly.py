"""A robot's shape: a tree of rigid parts, each of which its signals turn, shift or stretch."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from physics.rotations import rotation
from physics.units import Floats
from scenes.geometry import mesh
from scenes.geometry.graph import Parts, moved_by_parts
from scenes.geometry.mesh import Mesh

Signals = Mapping[str, float]
Move = tuple[Floats, Floats | tuple[float, float, float]]  # a matrix, and then a shift
COPPER = "#c9743a"
ALONG_X = rotation(1, 90)  # lays what was made about z along x
ALONG_Y = rotation(0, -90)


def shifted(x: float, y: float = 0.0, z: float = 0.0) -> Move:
    return np.eye(3), (x, y, z)


def turned(turn: Floats, about: Floats) -> Move:
    return turn, about - turn @ about


def stretched(start: float, end: float) -> Move:
    """Stretches a part that was made from x = 0 to 1."""
    return np.diag([end - start, 1, 1]), (start, 0, 0)


def spanning(start: Floats, end: Floats) -> Move:
    """Lays a part that was made from x = 0 to 1 between two points."""
    way = np.subtract(end, start)
    along = way / np.linalg.norm(way)
    up = np.array([-along[2], 0, along[0]]) / np.hypot(along[0], along[2])
    return np.column_stack([way, np.cross(up, along), up]), start


@dataclass(frozen=True)
class Assembly:
    """In the robot's own axes, from the point that its path follows."""

    meshes: Mapping[str, Mesh]
    at_rest: Mapping[str, Move]

    @cached_property
    def as_made(self) -> Mesh:
        return mesh.join(self.meshes.values())

    @cached_property
    def parts(self) -> Parts:
        counts = [len(own.points) for own in self.meshes.values()]
        return Parts(tuple(self.meshes), np.repeat(np.arange(len(counts)), counts))

    def matrices(self, moves: Mapping[str, Move]) -> Floats:
        """(parts, 4, 4)."""
        matrices = np.tile(np.eye(4), (len(self.meshes), 1, 1))
        for matrix, name in zip(matrices, self.meshes, strict=True):
            if name in moves:
                matrix[:3, :3], matrix[:3, 3] = moves[name]
        return matrices

    @cached_property
    def points_at_rest(self) -> Floats:
        return moved_by_parts(self.as_made, self.parts.owners, self.matrices(self.at_rest))[0]
