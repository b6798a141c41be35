"""The scene graph: nodes of mesh, material and place, as plain data. Builders pose it, and back ends only read it."""

from dataclasses import dataclass
from enum import IntEnum, auto

import numpy as np
from numpy.typing import ArrayLike

from physics.units import Floats
from scenes.geometry.light import SHADE, SUN
from scenes.geometry.material import PAINT, Material
from scenes.geometry.mesh import EMPTY, Indices, Mesh
from scenes.theme import Colour, rgb


class Order(IntEnum):
    """From the front to the back. What lies flat on the ground is stacked in layers, so that it never flickers."""

    TOPMOST = auto()
    OVER = auto()
    OUTLINE = auto()  # just in front of where it is
    TRUE = auto()  # a solid thing, at its own depth
    MARKINGS = auto()
    PAVING_SHADOW = auto()
    PAVING = auto()
    LAND_SHADOW = auto()
    LAND = auto()
    SKYLINE = auto()
    SECTION = auto()
    SKY = auto()


@dataclass(frozen=True)
class Skin:
    """For what bends. Each point follows two of the building's carriers: the second by its weight."""

    joints: Indices  # (points, 2)
    weights: Floats  # (points,)

    def blended(self, of_joints: Floats) -> Floats:
        """(points, n) from (joints, n)."""
        first, second = (of_joints.take(joints, axis=0) for joints in self.joints.T)
        return first + (second - first) * self.weights[:, None]


@dataclass(frozen=True)
class Parts:
    """A node's children, each rigid or stretched along its own axes: a robot's wheels, or loose bodies by name."""

    names: tuple[str, ...]
    owners: Indices  # (points,): the part that each point of the node's mesh belongs to


@dataclass(frozen=True)
class Blot:
    """The soft shadow of a plate, on a node of any shape. It is placed in that node's own axes."""

    strength: float
    middle: Floats
    turn: Floats
    half_sides: tuple[float, float]


class Node:
    """With an outline colour its edges are the side view's outlines; without, they are lines."""

    def __init__(self, name: str, order: Order = Order.TRUE, *, line_weight: float = 1.0) -> None:
        self.name, self.order, self.line_weight = name, order, line_weight
        self.in_closeup = True
        self.blot: Blot | None = None
        self.visible = False
        self.matrix = np.eye(4)
        self.turn: Floats | None = None
        self.perspective = 0.0  # how much the light counts
        self.colours: Floats | None = None  # in place of the mesh's own
        self.revision = 0  # rises whenever its points move
        self.load(EMPTY)

    def load(
        self,
        mesh: Mesh,
        *,
        outline: Colour | None = None,
        skin: Skin | None = None,
        parts: Parts | None = None,
        materials: tuple[Material, ...] = (PAINT,),
        material_of: Indices | None = None,
    ) -> None:
        """`material_of` (points,) chooses among several materials."""
        self.mesh, self.outline, self.skin, self.parts = mesh, outline, skin, parts
        self.materials, self.material_of = materials, material_of
        self.joint_matrices: Floats = np.eye(4)[None]
        self.part_matrices: Floats = np.zeros((0, 4, 4))
        self.reshape(mesh.points, mesh.normals)

    def show(
        self,
        perspective: float,
        position: ArrayLike = (0, 0, 0),
        turn: Floats | None = None,
        *,
        visible: bool = True,
        colours: Floats | None = None,
        stretch: float = 1.0,
    ) -> None:
        """`stretch` along y is unseen from the side, and keeps a tiny thing's far outlines behind its near faces."""
        self.visible, self.perspective, self.colours = bool(visible) and len(self.points) > 0, perspective, colours
        self.matrix[:3, :3], self.matrix[:3, 3] = np.eye(3) if turn is None else turn, position
        self.turn = turn
        self.matrix[1, :3] *= stretch

    def hide(self) -> None:
        self.visible = False

    def reshape(self, points: Floats, normals: Floats | None = None) -> None:
        self.points, self.revision = points, self.revision + 1
        if normals is not None:
            self.normals = normals

    def bend(self, joint_matrices: Floats) -> None:
        """Moves the points with their joints, (joints, 4, 4), which turn only about the upright."""
        if self.skin is None:
            return
        self.joint_matrices, rest = joint_matrices, self.mesh.points
        points = rest + self.skin.blended(joint_matrices[:, :3, 3])
        if joint_matrices[:, 1, 0].any():
            cos, sin = self.skin.blended(joint_matrices[:, :2, 0]).T
            points[:, 0] += (cos - 1) * rest[:, 0] - sin * rest[:, 1]
            points[:, 1] += (cos - 1) * rest[:, 1] + sin * rest[:, 0]
        self.reshape(points)

    def move_parts(self, matrices: Floats) -> None:
        """(parts, 4, 4), in the node's own axes."""
        if self.parts is not None and not np.array_equal(matrices, self.part_matrices):
            self.part_matrices = matrices
            self.reshape(*moved_by_parts(self.mesh, self.parts.owners, matrices))


def moved_by_parts(mesh: Mesh, owners: Indices, matrices: Floats) -> tuple[Floats, Floats]:
    """Its points and normals."""
    linear = matrices[:, :3, :3]
    turns = linear / np.maximum(np.linalg.norm(linear, axis=1, keepdims=True), 1e-12)
    points = np.einsum("pij,pj->pi", linear.take(owners, axis=0), mesh.points) + matrices[:, :3, 3].take(owners, axis=0)
    return points, np.einsum("pij,pj->pi", turns.take(owners, axis=0), mesh.normals)


def matrices_from(turns: Floats, places: Floats) -> Floats:
    """(..., 4, 4) from (..., 3, 3) and (..., 3)."""
    matrices = np.zeros((*places.shape[:-1], 4, 4))
    matrices[..., :3, :3], matrices[..., :3, 3], matrices[..., 3, 3] = turns, places, 1
    return matrices


class Shadow:
    """A node, flattened along the light's rays onto a plane. Of a `closed` one, the sunlit faces alone are needed."""

    def __init__(self, caster: Node, order: Order, *, closed: bool = True, light: Floats = SUN) -> None:
        self.caster, self.order, self.closed, self._light = caster, order, closed, light
        self.in_closeup = True
        self.visible = False

    def show(
        self, perspective: float, surface: Colour, height: float, within: Floats | None = None, rise: float = 0.0
    ) -> None:
        """`within` holds the low and high corners (2, 2) of the surface, if it ends. It lies at `height + rise·x`."""
        self.visible, self.within = self.caster.visible and perspective > 0, within
        if self.visible:
            plane = np.array([-rise, 0, 1, -height])
            # Not quite flat, so that it can still be inverted.
            flatten = np.eye(4) - (1 - 1e-5) * np.outer(np.append(self._light, 0), plane) / max(
                self._light @ plane[:3], 0.05
            )
            self.matrix, self.colour = flatten @ self.caster.matrix, rgb(surface) * (1 + (SHADE - 1) * perspective)

    def hide(self) -> None:
        self.visible = False


@dataclass(frozen=True)
class SceneGraph:
    nodes: tuple[Node, ...] = ()
    shadows: tuple[Shadow, ...] = ()
