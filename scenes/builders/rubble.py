"""Loose rubble. A pile may be cut open along a robot's way, and a column is dyed in layers that show how it flows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from physics.rubble.parameters import CHANNEL_WIDTH
from physics.units import Floats
from physics.world.body import Body
from physics.world.materials import FINES, GRAIN
from scenes.builders.bodies import Bodies
from scenes.geometry import mesh
from scenes.geometry.graph import Node, Order
from scenes.geometry.mesh import Indices, Mesh
from scenes.text import words
from scenes.text.labels import Label
from scenes.theme import Colour, mix, rgb
from scenes.viewing import Pose, Viewing

_LAYERS = 6
_BEFORE, _ON, _BEYOND, _FILLING = range(4)  # where a piece lies, as the side view looks across the robot's way


class _Pieces(Bodies):
    line_weight, labelled_near = 0.6, True

    def __init__(self, group: str) -> None:
        super().__init__(group)
        self.marks = Node(f"marks on the {group}", Order.OUTLINE)
        self.nodes += (self.marks,)

    def outline_colour(self) -> Colour:
        return mix(self.viewing.theme.outline, self.viewing.theme.rubble, 0.3)

    @property
    def middle(self) -> Floats:
        return self.viewing.world.areas["rubble"].middle


class Pile(_Pieces):
    def build(self) -> None:
        super().build()
        self.marks.load(_stipple(self.viewing))
        self._cut = 0.0
        self._sides = {
            node: _sides_of_the_way(self.viewing, bodies)
            for node, bodies in ((self.fixed, self.fixed_bodies), (self.loose, self.loose_bodies))
            if self.viewing.subject.cuts_rubble and bodies
        }

    def show(self, pose: Pose) -> None:
        super().show(pose)
        cut = 1 - pose.perspective if self._sides else 0.0
        for node, sides in self._sides.items():
            body_of = self.loose_body_of if node is self.loose else self.fixed_body_of
            if node is self.fixed and cut != self._cut:
                node.reshape(_cut_open(node.mesh.points, body_of, sides[body_of], cut))
            if node is self.loose and cut:
                node.part_matrices[sides == _BEFORE, :3, :3] *= max(0.0, 1 - 1.5 * cut)
                node.part_matrices[sides == _BEYOND, 1, 3] += 20 if cut == 1 else 0
            if cut:
                fading = np.where(sides[body_of] == _BEYOND, 0.6 * cut, 0)[:, None]
                node.colours = mix(node.mesh.colours, self.viewing.theme.paper, fading)
        self._cut = cut
        self.marks.show(0, pose.ground + self.middle, visible=cut == 1)


def _sides_of_the_way(viewing: Viewing, bodies: Sequence[Body]) -> Indices:
    own = viewing.run.robots[0]
    path, half = own.station.home + own.path.position, own.robot.extent[1][1]
    first_visits = path[np.unique(np.maximum.accumulate(path[:, 0]), return_index=True)[1]]

    def side(body: Body) -> int:
        if body.shapes[0].material is FINES:
            return _FILLING
        across = body.rings_at(body.pose)[0][..., 1] - np.interp(body.position[0], *first_visits.T[:2])
        return _BEYOND if across.min() > half else _BEFORE if across.max() < -half else _ON

    return np.array([side(body) for body in bodies], dtype=np.int64)


def _cut_open(points: Floats, body_of: Indices, sides: Indices, cut: float) -> Floats:
    """What lies before the way shrinks to nothing. The fines stand behind the pieces on it, and before those beyond."""
    middles = np.column_stack([np.bincount(body_of, axis) for axis in points.T]) / np.bincount(body_of)[:, None]
    points = np.where(sides[:, None] == _BEFORE, points + (middles[body_of] - points) * min(1.0, 1.5 * cut), points)
    if cut == 1:
        points[sides == _BEYOND, 1] += 20
        points[sides == _FILLING, 1] = 10 + 0.01 * points[sides == _FILLING, 1]
    return points


class Column(_Pieces):
    def painted(self, shape: Mesh, bodies: Sequence[Body], body_of: Indices) -> Mesh:
        theme, heights = self.viewing.theme, np.array([body.position[2] for body in bodies])
        dyes = np.array([rgb(theme.rubble), rgb(theme.brick), rgb(theme.wood)]) / rgb(theme.rubble)
        layers = (heights / heights.max(initial=1e-9) * 0.999 * _LAYERS).astype(int) % len(dyes)
        return replace(shape, colours=shape.colours * dyes[layers[body_of]])

    def build(self) -> None:
        super().build()
        self.marks.load(_column_marks(self.viewing))

    def show(self, pose: Pose) -> None:
        super().show(pose)
        if self.loose_bodies[0].shapes[0].material is GRAIN:  # a ball has no edges, so only the light shows its form
            self.loose.perspective = 1
        self.marks.show(pose.perspective, pose.ground + self.middle)

    def labels(self, pose: Pose) -> list[Label]:
        fronts = self.viewing.run.recording.signal("column.front")
        reach = self.viewing.world.areas["rubble"].bounds[1, 0]
        front = float(fronts.at(pose.instant.time))
        text, widest = (f"runout {words.length(max(way, 0), reach)}" for way in (front - fronts.values[0], front))
        anchor = self.middle + np.array([-front, 0, 0.14 * reach])
        return [Label(text, self.viewing.theme.robot, anchor, ((-1, 1), (-0.3, 1), (1, 1)), widest)]


def _stipple(viewing: Viewing) -> Mesh:
    """The usual hatching of broken stone, on the cut through the fines."""
    rubble, dice = viewing.run.scenario.rubble, np.random.RandomState(5)
    if rubble.kind != "pile":
        return mesh.EMPTY
    x, z = dice.uniform((-rubble.foot[0], 0.05), (rubble.foot[0], rubble.height - 0.15), (260, 2)).T
    inside = z < (rubble.foot[0] - np.abs(x)) * np.tan(np.radians(rubble.slope)) - 0.15
    angles = dice.uniform(0, 7, (len(x), 1)) + np.array([0, 2.1, 4.2, 0])
    radii = dice.uniform(0.012, 0.04, (len(x), 1))
    rings = np.dstack([x[:, None] + radii * np.cos(angles), 0 * angles + 9, z[:, None] + radii * np.sin(angles)])[
        inside
    ]
    return mesh.segments(
        np.stack([rings[:, :-1], rings[:, 1:]], axis=2), mix(viewing.theme.ground, viewing.theme.outline, 0.3)
    )


def _column_marks(viewing: Viewing) -> Mesh:
    """Where the column stood, and the channel's walls."""
    run, colour = viewing.run, viewing.theme.muted
    column, half = run.scenario.rubble.column, run.scenario.rubble.column.half_width
    top, dash, side = run.recording.results["column.aspect"] * half, half / 14, CHANNEL_WIDTH * column.diameter / 2
    if column.setting == "open":
        angles = np.linspace(0, 2 * np.pi, 48)
        rim = mesh.segments(np.column_stack([half * np.cos(angles), half * np.sin(angles), 0 * angles + top]), colour)
        return mesh.join([rim, *(mesh.dashed((x, 0, 0), (x, 0, top), dash, colour) for x in (-half, half))])
    box = mesh.box((-half, half), (-side, side), (0, top), colour)
    edges = np.unique(np.sort(box.points[box.edges], axis=1), axis=0)
    end, pale = run.world.areas["rubble"].bounds[1, 0] + half / 2, mix(viewing.theme.glass, colour, 0.3)
    walls = [
        [(-end, y, 0), (end, y, 0), (end, y, 1.1 * top), (-end, y, 1.1 * top), (-end, y, 0)] for y in (-side, side)
    ]
    return mesh.join(
        [
            *(mesh.polyline(wall, pale) for wall in walls),
            *(mesh.dashed(start, stop, dash, colour) for start, stop in edges),
        ]
    )
