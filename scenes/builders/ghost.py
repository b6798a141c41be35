"""A pinned run, as the bare outline of its frame and its robot."""

from collections.abc import Hashable

import numpy as np

from physics.world.world import FRAME
from scenes.builders.bodies import column_rows
from scenes.builders.builder import Builder
from scenes.geometry import mesh
from scenes.geometry.graph import Node, Order, Skin
from scenes.viewing import Pose

_RING = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0), (-1, -1, 0)])


class Ghost(Builder):
    def __init__(self) -> None:
        self._frame = Node("pinned frame", Order.OUTLINE, line_weight=1.7)
        self._robot = Node("pinned robot", Order.OUTLINE, line_weight=1.4)
        self.nodes = (self._frame, self._robot)

    def design(self) -> Hashable:
        return self.viewing.outline, tuple((type(own), own.proportions) for own in self.viewing.presenters[:1])

    def build(self) -> None:
        viewing, colour, outline = self.viewing, self.viewing.theme.ghost, self.viewing.outline
        lines, joints, weights, joint = [], [], [], viewing.run.recording.carriers.index
        for body, head in zip(
            (own for own in viewing.world.groups[FRAME] if own.span), outline.elevations[1:], strict=True
        ):
            assert body.span
            rises = np.outer(
                [*np.linspace(0, body.span.end[2], column_rows(viewing)), head - body.position[2]], (0, 0, 1)
            )
            edges = [mesh.polyline(corner * (*outline.outer, 0) + rises, colour) for corner in _RING[:4]]
            storey = mesh.join([*edges, mesh.polyline(_RING * (*outline.plan.half_sides, 0) + rises[-1], colour)])
            lines.append(storey.moved(body.position))
            joints += [(joint(body.carrier), joint(body.span.carrier))] * len(storey.points)
            weights.append(body.span.shares(storey.points))
        self._frame.load(mesh.join(lines), skin=Skin(np.array(joints), np.concatenate(weights)))
        for presenter in viewing.presenters[:1]:
            points = presenter.shape(viewing.theme).points_at_rest
            x, y, z = np.column_stack([points.min(axis=0), points.max(axis=0)])
            box = mesh.box(x, y, z, colour)
            self._robot.load(mesh.segments(box.points[box.edges], colour))

    def show(self, pose: Pose) -> None:
        """`pose` is of the run in front; the ghost has its own, at the same time."""
        own = self.viewing.pose(pose.instant.time, pose.perspective)
        forward = np.array([0, -8 * (1 - pose.perspective) ** 8, 0])
        if own.broken:
            return self.hide()
        self._frame.bend(own.carrier_matrices)
        self._frame.show(pose.perspective, own.ground + forward)
        self._robot.hide()
        for robot in own.robots[:1]:
            self._robot.show(pose.perspective, robot.position + forward, robot.turn)
        return None
