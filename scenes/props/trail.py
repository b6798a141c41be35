"""Where the robot started and where it has been. Under a small robot, a fine grid shows its size and its motion."""

import math
from collections.abc import Hashable

import numpy as np
from PIL import Image

from scenes import mesh, words
from scenes.lettering import tag
from scenes.props.building import floor_colour
from scenes.props.prop import Prop
from scenes.solid import Order, Solid
from scenes.staging import Pose, Staging
from scenes.theme import mix

_POINTS = 600
_GRID_LINES = 40  # to each side


class TrailProp(Prop):
    def __init__(self) -> None:
        self._start = Solid("starting mark", Order.OUTLINE, line_weight=1.2)
        self._trail = Solid("trail", Order.OUTLINE, line_weight=2.6)
        self._grid = Solid("floor grid", Order.OUTLINE, line_weight=0.7)
        self._ticks = Solid("floor ruler", Order.OVER, line_weight=0.9)
        self._course = Solid("course", Order.OUTLINE, line_weight=1.6)
        self.solids = (self._course, self._start, self._trail, self._grid, self._ticks)

    def design(self) -> Hashable:
        return type(self.staging.figure), self.staging.figure.proportions, self.staging.floor

    def load(self, staging: Staging) -> None:
        super().load(staging)
        trajectory = staging.trajectory
        # Points at equal distances along the way, so that no turn is cut however long the run.
        along = trajectory.robot.position @ staging.surface * (1, 1, 0)
        travelled = np.cumsum(np.linalg.norm(np.diff(along, axis=0, prepend=0), axis=1))
        samples = np.searchsorted(travelled, np.linspace(0, travelled[-1], _POINTS))
        self._times, self._points = trajectory.time[samples], along[samples]
        course = staging.figure.course(trajectory)
        dashes = mesh.EMPTY if course is None else mesh.segments(np.pad(course, ((0, 0), (0, 1))), staging.theme.limit)
        self._course.load(dashes)

    def build(self) -> None:
        staging, theme, size = self.staging, self.staging.theme, self.staging.robot_size
        x, y = 1.03 * np.abs(staging.figure.shape(theme).mesh.points[:, :2]).max(axis=0)
        self._aside = y * staging.figure.shows_forces
        corners = np.array([(-x, -y, 0), (x, -y, 0), (x, y, 0), (-x, y, 0), (-x, -y, 0)])
        footprint = [mesh.dashed(corners[side], corners[side + 1], 0.06 * size, theme.muted) for side in range(4)]
        posts = [
            mesh.dashed((end, 0, 0), (end, 0, 0.6 * staging.robot_height), 0.04 * size, theme.muted) for end in (-x, x)
        ]
        dot = [mesh.segments(0.12 * size * np.array([[(-1, 0, 0), (1, 0, 0)], [(0, -1, 0), (0, 1, 0)]]), theme.ink)]
        self._start.load(mesh.join(footprint + posts if staging.figure.shows_forces else dot))
        self._trail.load(mesh.polyline(np.zeros((_POINTS, 3)), theme.robot))
        decade = 10 ** math.floor(math.log10(size / 7))
        self._spacing = decade * next(step for step in (1, 2, 5, 10) if decade * step >= size / 7)
        places, reach = self._spacing * np.arange(-_GRID_LINES, _GRID_LINES + 1), self._spacing * _GRID_LINES
        lines = [[(at, -reach, 0), (at, reach, 0)] for at in places] + [
            [(-reach, at, 0), (reach, at, 0)] for at in places
        ]
        self._grid.load(mesh.segments(lines, mix(floor_colour(staging, staging.floor), theme.muted, 0.35)))
        self._ticks.load(mesh.segments([[(at, 0, 0), (at, 0, -0.06 * size)] for at in places], theme.muted))

    def show(self, pose: Pose) -> None:
        staging, view = self.staging, self.staging.view
        if view.mode_shape or staging.trajectory.rescue or staging.in_line_up:
            return self.hide()
        self._show_trail(pose, view.layers.trail and not (view.camera == "eye" and pose.depth > 0.5))
        return self._show_grid(pose, view.layers.grid and not staging.figure.shows_forces)

    def _show_trail(self, pose: Pose, visible: bool) -> None:
        staging, instant, surface, size = self.staging, pose.instant, self.staging.surface, self.staging.robot_size
        self._start.show(pose.depth, pose.home + 0.004 * size * surface[:, 2], surface, visible=visible)
        self._course.show(pose.depth, pose.home + 0.005 * size * surface[:, 2], visible=visible)
        points = self._points.copy()
        points[int(np.searchsorted(self._times, instant.time, side="right")) :] = instant.position @ surface * (1, 1, 0)
        # It ends where the floor or the slope does.
        reach = staging.trajectory.scenario.rubble.length if staging.on_slope else staging.half
        nearest = -staging.way_up if staging.on_slope else -staging.half
        points = points.clip((nearest, -reach, 0), reach) if staging.floor or staging.on_slope else points
        self._trail.reshape(np.stack([points[:-1], points[1:]], axis=1).reshape(-1, 3))
        # A rover's is drawn from the near wheels' line, where the rover does not hide it.
        rise = 0.008 if self._aside else 0.012 * pose.depth - 0.008  # from the side, under a body that lies flat
        near = (0, -self._aside - 3.1 * (1 - pose.depth) ** 8, rise * size)
        self._trail.show(pose.depth, pose.home + surface @ near, surface, visible=visible and bool(points.any()))

    def _show_grid(self, pose: Pose, visible: bool) -> None:
        """It is fixed to the floor, but drawn only round the robot."""
        staging, near = self.staging, self.staging.camera_at(pose.depth) in ("follow", "eye", "cinematic")
        middle = np.round(pose.instant.position / self._spacing) * self._spacing * (1, 1, 0)
        edge = staging.half if staging.floor else np.inf
        for solid, shown in ((self._grid, pose.depth > 0.5), (self._ticks, pose.depth == 0)):
            if visible and near and shown:
                solid.reshape((solid.mesh.points + middle).clip(-edge, edge))
            solid.show(
                pose.depth, np.add(pose.home, (0, 0, 0.003 * staging.robot_size)), visible=visible and near and shown
            )

    def legend(self, em: int) -> Image.Image | None:
        if not (self._grid.visible or self._ticks.visible):
            return None
        theme, (unit, per_metre) = self.staging.theme, words.length_unit(self._spacing)
        text = f"Floor marked every {self._spacing * per_metre:g} {unit}"
        return tag(text, em, theme.muted, theme.paper + "dc")
