"""A pinned run, as the bare outline of its frame and its robot."""

from collections.abc import Hashable
from itertools import pairwise

import numpy as np

from scenes.builders.bending import column_levels, s_curve
from scenes.builders.builder import Builder
from scenes.builders.building import EDGE
from scenes.geometry import mesh
from scenes.solid import Order, Solid
from scenes.viewing import HALF, Pose


class GhostBuilder(Builder):
    def __init__(self) -> None:
        self._frame = Solid("pinned frame", Order.OUTLINE, line_weight=1.7)
        self._robot = Solid("pinned robot", Order.OUTLINE, line_weight=1.4)
        self.solids = (self._frame, self._robot)

    def design(self) -> Hashable:
        return tuple(self.viewing.elevations), self.viewing.presenter.proportions

    def build(self) -> None:
        viewing, colour = self.viewing, self.viewing.theme.ghost
        ring = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0), (-1, -1, 0)])
        lines = []
        for foot, head in pairwise(viewing.elevations):
            rises = np.outer([*column_levels(foot, head, len(viewing.elevations) - 1), head], (0, 0, 1))
            lines += [mesh.polyline(corner * EDGE + rises, colour) for corner in ring[:4]]
            lines.append(mesh.polyline(ring * HALF + rises[-1], colour))
        frame = mesh.join(lines).widened(viewing.widening)
        self._frame.load(frame, skin=s_curve(viewing, frame))
        points = viewing.presenter.shape(viewing.theme).mesh.points
        x, y, z = np.column_stack([points.min(axis=0), points.max(axis=0)])
        body = mesh.box(x, y, z, colour)
        self._robot.load(mesh.segments(body.points[body.edges], colour))

    def show(self, pose: Pose) -> None:
        forward = np.array([0, -8 * (1 - pose.perspective) ** 8, 0])
        self._frame.bend(pose.joints)
        self._frame.show(pose.perspective, pose.ground + forward)
        self._robot.show(pose.perspective, pose.robot + forward, pose.robot_turn)
