"""Any group of the world's bodies, drawn from their own shapes: one node for the fixed ones, and one for the loose."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np

from physics.building.structure import GROUND
from physics.rotations import matrices_of
from physics.units import Floats
from physics.world.body import Body, Mover, carried_share
from scenes.builders.builder import Builder
from scenes.builders.looks import LOOKS, PLAIN
from scenes.builders.sections import Section
from scenes.geometry.graph import Node, Parts, Skin, matrices_from, moved_by_parts
from scenes.geometry.mesh import Indices, Mesh
from scenes.geometry.tessellation import tessellated
from scenes.theme import Colour, rgb
from scenes.viewing import Pose, Viewing


def column_rows(viewing: Viewing) -> int:
    """How many rows of points a column bends by. A tower's are small in the picture, and need few."""
    storeys = len(viewing.outline.elevations) - 1
    return 13 if storeys <= 4 else 7 if storeys <= 16 else 4


class Bodies(Builder):
    line_weight, looks = 0.7, LOOKS
    fixed_body_of: Indices  # (points,), among `fixed_bodies`
    loose_body_of: Indices

    def __init__(self, group: str) -> None:
        self.group = group
        self.fixed, self.loose = (Node(name, line_weight=self.line_weight) for name in (group, f"loose {group}"))
        self.nodes = (self.fixed, self.loose)
        self.fixed.fixed = self.fixed.closed = self.loose.closed = True
        self._to_flat: dict[Node, Floats | None] = {}  # what the side view adds to each point's colour

    def design(self) -> Hashable:
        return self.bodies(), self.viewing.run.recording.carriers, self.viewing.fall

    def bodies(self) -> tuple[Body, ...]:
        return self.viewing.world.groups[self.group]

    def is_loose(self, body: Body) -> bool:
        """A fall tears anchored things away."""
        return body.mover is not Mover.CARRIER or bool(self.viewing.fall and body.kind)

    def outline_colour(self) -> Colour:
        return self.viewing.theme.outline

    def painted(self, shape: Mesh, bodies: Sequence[Body], body_of: Indices) -> Mesh:
        """A last touch to the mesh that their materials gave."""
        return shape

    def build(self) -> None:
        bodies = self.bodies()
        self.fixed_bodies = [body for body in bodies if not self.is_loose(body)]
        self.loose_bodies = [body for body in bodies if self.is_loose(body)]
        self._loose_names = tuple(body.name for body in self.loose_bodies)
        self._loose_joints = [self.viewing.joints_of(body)[0] for body in self.loose_bodies]
        floors = dict(zip(self.viewing.outline.carriers, self.viewing.outline.elevations, strict=True))
        self._loose_floors = np.array(
            [
                floors[own.carrier] if own.mover is Mover.CONTACT and own.carrier != GROUND else -np.inf
                for own in self.loose_bodies
            ]
        )
        self.fixed_body_of = self._load(self.fixed, self.fixed_bodies)
        self.loose_body_of = self._load(self.loose, self.loose_bodies)

    def _load(self, node: Node, bodies: Sequence[Body]) -> Indices:
        made, theme = tessellated(bodies, column_rows(self.viewing)), self.viewing.theme
        looks = [self.looks.get(shape.material, PLAIN) for body in bodies for shape in body.drawn]
        kinds = list(dict.fromkeys(looks)) or [PLAIN]
        kind_of = np.array([kinds.index(look) for look in looks], dtype=np.int64)
        shades = np.where([look.mottled for look in looks], np.random.RandomState(3).uniform(0.84, 1.08, len(looks)), 1)
        colours = np.array([rgb(look.colour(theme)) for look in kinds])[kind_of] * shades[:, None]
        shape, skin, parts = replace(made.mesh, colours=colours[made.shape_of]), None, None
        if node is self.loose:
            parts = Parts(self._loose_names, made.body_of)
        elif bodies:
            skin, shape = self._skin(shape, bodies, made.body_of), in_place(shape, bodies, made.body_of)
        changes = np.array([rgb((look.flat or look.colour)(theme)) - rgb(look.colour(theme)) for look in kinds])
        self._to_flat[node] = changes[kind_of[made.shape_of]] if changes.any() else None
        opacities = np.array([look.material.opacity for look in kinds])
        node.load(
            self.painted(shape, bodies, made.body_of),
            outline=self.outline_colour(),
            skin=skin,
            parts=parts,
            materials=tuple(look.material for look in kinds),
            material_of=kind_of[made.shape_of],
            opacities=opacities[kind_of[made.shape_of]] if opacities.min() < 1 else None,
        )
        return made.body_of

    def _skin(self, shape: Mesh, bodies: Sequence[Body], body_of: Indices) -> Skin | None:
        joints = np.array([self.viewing.joints_of(body) for body in bodies])
        weights = np.zeros(len(body_of))
        for index, body in enumerate(bodies):
            if body.span:
                own = body_of == index
                weights[own] = body.span.shares(shape.points[own])
        return Skin(joints[body_of], weights) if joints.any() else None

    def loose_matrices(self, pose: Pose) -> Floats:
        if (fall := self.viewing.fall) and pose.instant.falling and self._loose_names[0] in fall.index:
            return fall.matrices(self._loose_names, pose.instant.time)
        poses = self.viewing.run.recording.poses(self._loose_names, pose.instant.time)
        carriers = pose.carrier_matrices[self._loose_joints]
        carriers += (1 - carried_share(poses[:, 2], self._loose_floors))[:, None, None] * (np.eye(4) - carriers)
        return carriers @ matrices_from(matrices_of(poses[:, 3:]), poses[:, :3])

    def show(self, pose: Pose) -> None:
        self.fixed.bend(pose.carrier_matrices)
        if self.loose_bodies:
            self.loose.move_parts(self.loose_matrices(pose))
        for node in (self.fixed, self.loose):
            to_flat = self._to_flat[node] if pose.perspective < 1 else None
            colours = None if to_flat is None else node.mesh.colours + (1 - pose.perspective) * to_flat
            node.show(pose.perspective, pose.ground, colours=colours)


class Building(Bodies):
    """A part of the building, which shows a solid section where it is cut."""

    def __init__(self, group: str) -> None:
        super().__init__(group)
        self._section = Section(group)
        self.nodes += (self._section.node,)

    def share_of_the_ruin(self, pose: Pose) -> float:
        return 0.0

    def build(self) -> None:
        super().build()
        self._section.build(self.fixed_bodies, self.viewing.run.recording.carriers.index, self.viewing.theme)

    def show(self, pose: Pose) -> None:
        super().show(pose)
        cut = self.viewing.cuts.height(pose.perspective, pose)
        fallen = cut is not None and pose.broken and cut > self.viewing.outline.elevations[min(pose.broken) - 1]
        self._section.show(pose, None if fallen else cut)


def in_place(shape: Mesh, bodies: Sequence[Body], body_of: Indices) -> Mesh:
    poses = np.array([body.pose for body in bodies])
    points, normals = moved_by_parts(shape, body_of, matrices_from(matrices_of(poses[:, 3:]), poses[:, :3]))
    points[:, 2] = points[:, 2].clip(0)  # the ground hides nothing by itself
    return replace(shape, points=points, normals=normals)
