"""The scene graph: nodes of mesh, material and place, as plain data. Builders pose it, and back ends only read it."""

from dataclasses import dataclass, field
from enum import IntEnum, auto
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from physics.units import Floats
from scenes.geometry.baking import SoftLight
from scenes.geometry.light import LIGHTINGS, Lighting
from scenes.geometry.material import PAINT, Material
from scenes.geometry.mesh import EMPTY, Indices, Mesh
from scenes.geometry.veil import Veil
from scenes.theme import Colour

_UNTURNED = np.eye(3)


class Order(IntEnum):
    """From the front to the back. What lies flat on the ground is stacked in layers, so that it never flickers."""

    TOPMOST = auto()
    OVER = auto()
    OUTLINE = auto()  # just in front of where it is
    TRUE = auto()  # a solid thing, at its own depth
    MARKINGS = auto()
    PAVING = auto()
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
class Rule:
    """How a node follows the eye, or makes many points from few numbers. A player that has no builders applies it.

    Each name has its twin in the web page's `rules.js`.
    """

    name: str
    values: ArrayLike  # at this instant
    given: tuple[Floats | Indices, ...] = ()  # the same throughout a run
    shapes: bool = True  # it gives the node's points, and any colours and opacities that change


class Node:
    """With an outline colour its edges are the side view's outlines; without, they are lines.

    What has normals takes the light, and at its true depth casts a shadow. What has none glows.
    """

    def __init__(self, name: str, order: Order = Order.TRUE, *, line_weight: float = 1.0) -> None:
        self.name, self.order, self.line_weight = name, order, line_weight
        self.in_closeup = True
        self.closed = False  # its faces need not be drawn from behind
        self.fixed = False  # to the ground or the building, so that it counts in baked light
        self.slight = False  # too small for that, even so, or it would leave a blot
        self.fill = 0.0  # the share of the sun that it keeps in the shade, as a film's crew would give its star
        self.scenery = False  # of the street: it pales with distance, and no section cuts it
        self.visible = False
        self.matrix = np.eye(4)
        self.perspective = 0.0  # how much the light counts
        self.opacity = 1.0
        self.cut_before: float | None = None  # the y before which it is not drawn, unless the scene is cut at a height
        self.ruined = 0.0  # the share of its soft light that is the ruin's, and not the standing building's
        self.colours: Floats | None = None  # in place of the mesh's own
        self.rule: Rule | None = None
        self.revision = 0  # rises whenever it is given other points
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
        opacities: Floats | None = None,
    ) -> None:
        """`material_of` (points,) chooses among several materials.

        Faces with `opacities` (points,) under 1 are seen through, and cast no shadow. Other values may be given to
        those points later.
        """
        self.mesh, self.outline, self.skin, self.parts = mesh, outline, skin, parts
        self.materials, self.material_of, self.opacities = materials, material_of, opacities
        self.clear = (
            np.zeros(len(mesh.triangles), bool) if opacities is None else (opacities[mesh.triangles] < 1).any(1)
        )
        self.joint_matrices: Floats = np.tile(np.eye(4), (skin.joints.max(initial=0) + 1 if skin else 1, 1, 1))
        self.part_matrices: Floats = np.tile(np.eye(4), (len(parts.names) if parts else 0, 1, 1))
        self.reshape(mesh.points)

    def show(
        self,
        perspective: float,
        position: ArrayLike = (0, 0, 0),
        turn: Floats | None = None,
        *,
        visible: bool = True,
        colours: Floats | None = None,
        opacity: float = 1.0,
        stretch: float = 1.0,
    ) -> None:
        """`stretch` along y is unseen from the side, and keeps a tiny thing's far outlines behind its near faces."""
        self.visible = bool(visible and opacity > 0) and len(self.rest_points) > 0
        self.perspective, self.colours, self.opacity = perspective, colours, opacity
        self.matrix[:3, :3], self.matrix[:3, 3] = _UNTURNED if turn is None else turn, position
        if stretch != 1:
            self.matrix[1, :3] *= stretch

    def hide(self) -> None:
        self.visible = False

    def reshape(self, points: Floats) -> None:
        """In place of its mesh's. Its joints or parts then move these."""
        self.rest_points, self.revision = points, self.revision + 1

    def bend(self, joint_matrices: Floats) -> None:
        """(joints, 4, 4), in the node's own axes."""
        if self.skin:
            self.joint_matrices = joint_matrices

    def move_parts(self, matrices: Floats) -> None:
        """(parts, 4, 4), in the node's own axes."""
        if self.parts:
            self.part_matrices = matrices

    @property
    def points(self) -> Floats:
        """As it is posed, in its own axes. A back end works this out for itself, and far more quickly."""
        if self.skin:
            matrices = self.skin.blended(self.joint_matrices.reshape(-1, 16)).reshape(-1, 4, 4)
        elif self.parts:
            matrices = self.part_matrices[self.parts.owners]
        else:
            return self.rest_points
        return np.einsum("pij,pj->pi", matrices[:, :3, :3], self.rest_points) + matrices[:, :3, 3]

    @property
    def lit_triangles(self) -> Indices:
        """Those that stop the light."""
        triangles = self.mesh.triangles
        return triangles[~self.clear & self.mesh.normals[triangles[:, 0]].any(axis=1)]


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


@dataclass(frozen=True)
class Setting:
    """What the whole graph stands in, at one instant."""

    lighting: Lighting = LIGHTINGS["light"]
    haze: Colour = "#ffffff"  # what scenery pales to
    scale: float = 12.0  # m: the size of what there is to see
    ground: Floats = field(default_factory=lambda: np.zeros(3))  # how far it has moved
    # Light is baked at rest, so what is in the building is taken back there by the matrix of the floor under it.
    elevations: Floats = field(default_factory=lambda: np.zeros(1))  # (floors,)
    floors: Floats = field(default_factory=lambda: np.eye(4)[None])  # (floors, 4, 4)
    half_sides: Floats = field(default_factory=lambda: np.zeros(2))  # of its plan
    rooms_top: float = 0.0  # under this height, its inside has the rooms' light
    soft_light: tuple[SoftLight, ...] = ()  # once baked: round the building, in the street, and so for its ruin
    cut_height: float | None = None  # above which nothing but scenery is drawn
    veil: Veil | None = None
    robots: Floats = field(default_factory=lambda: np.zeros((0, 4)))  # in a close-up: its middle and its radius
    broken: tuple[int, ...] = ()  # the storeys that have failed, from 1

    @property
    def fallen(self) -> bool:
        return bool(self.broken)

    def is_veiled(self, point: Floats) -> bool:
        """Wholly. The point is as it is drawn."""
        place = point - self.ground
        inside = (np.abs(place[:2]) < self.half_sides).all() and place[2] < self.rooms_top
        return bool(self.veil and inside and self.veil.hides(place))

    def at_rest(self, matrices: Floats, ruined: NDArray[np.bool_]) -> Floats:
        """(n, 4, 4), as they would be if neither the ground nor the building had moved. The `ruined` have left it."""
        moved = matrices.copy()
        moved[:, :3, 3] -= self.ground
        if self.fallen:
            return np.where(ruined[:, None, None], moved, self._in_whole_storeys(moved))
        under = np.searchsorted(self.elevations, moved[:, 2, 3] + 0.3).clip(1) - 1
        carried = np.linalg.inv(self.floors)[under] @ moved
        inside = (np.abs(carried[:, :2, 3]) < self.half_sides + 0.5).all(axis=1) & (
            moved[:, 2, 3] + 0.3 > self.elevations[0]
        )
        return np.where(inside[:, None, None], carried, moved)

    def _in_whole_storeys(self, moved: Floats) -> Floats:
        """They have fallen, so a height does not tell which one a thing is in."""
        resting = moved.copy()
        for storey, (foot, head) in enumerate(pairwise(self.elevations), 1):
            if storey not in self.broken:
                carried = np.linalg.inv(self.floors[storey - 1]) @ moved
                x, y, z = carried[:, :3, 3].T
                inside = (self.half_sides + 0.5 > np.abs([x, y]).T).all(axis=1) & (foot < z + 0.3) & (z + 0.1 < head)
                resting[inside] = carried[inside]
        return resting


@dataclass(frozen=True)
class SceneGraph:
    nodes: tuple[Node, ...] = ()
