"""Where the robot started and where it has been. Under a small robot, a fine grid shows its size and its motion."""

import math
from collections.abc import Hashable

import numpy as np
from PIL import Image

from scenes.builders.builder import Builder
from scenes.builders.building import floor_colour
from scenes.geometry import mesh
from scenes.solid import Order, Solid
from scenes.text import words
from scenes.text.lettering import tag
from scenes.theme import mix
from scenes.viewing import Pose, Viewing

_POINTS = 600
_GRID_LINES = 40  # to each side


class TrailBuilder(Builder):
    def __init__(self) -> None:
        self._start = Solid("starting mark", Order.OUTLINE, line_weight=1.2)
        self._trail = Solid("trail", Order.OUTLINE, line_weight=2.6)
        self._grid = Solid("floor grid", Order.OUTLINE, line_weight=0.7)
        self._ticks = Solid("floor ruler", Order.OVER, line_weight=0.9)
        self._course = Solid("course", Order.OUTLINE, line_weight=1.6)
        self.solids = (self._course, self._start, self._trail, self._grid, self._ticks)

    def design(self) -> Hashable:
        return type(self.viewing.presenter), self.viewing.presenter.proportions, self.viewing.floor

    def load(self, viewing: Viewing) -> None:
        super().load(viewing)
        trajectory = viewing.trajectory
        # Points at equal distances along the way, so that no turn is cut however long the run.
        along = trajectory.robot.position @ viewing.surface * (1, 1, 0)
        travelled = np.cumsum(np.linalg.norm(np.diff(along, axis=0, prepend=0), axis=1))
        samples = np.searchsorted(travelled, np.linspace(0, travelled[-1], _POINTS))
        self._times, self._points = trajectory.time[samples], along[samples]
        course = viewing.presenter.course(trajectory)
        dashes = mesh.EMPTY if course is None else mesh.segments(np.pad(course, ((0, 0), (0, 1))), viewing.theme.limit)
        self._course.load(dashes)

    def build(self) -> None:
        viewing, theme, size = self.viewing, self.viewing.theme, self.viewing.robot_size
        x, y = 1.03 * np.abs(viewing.presenter.shape(theme).mesh.points[:, :2]).max(axis=0)
        self._aside = y * viewing.presenter.shows_forces
        corners = np.array([(-x, -y, 0), (x, -y, 0), (x, y, 0), (-x, y, 0), (-x, -y, 0)])
        footprint = [mesh.dashed(corners[side], corners[side + 1], 0.06 * size, theme.muted) for side in range(4)]
        posts = [
            mesh.dashed((end, 0, 0), (end, 0, 0.6 * viewing.robot_height), 0.04 * size, theme.muted) for end in (-x, x)
        ]
        dot = [mesh.segments(0.12 * size * np.array([[(-1, 0, 0), (1, 0, 0)], [(0, -1, 0), (0, 1, 0)]]), theme.ink)]
        self._start.load(mesh.join(footprint + posts if viewing.presenter.shows_forces else dot))
        self._trail.load(mesh.polyline(np.zeros((_POINTS, 3)), theme.robot))
        decade = 10 ** math.floor(math.log10(size / 7))
        self._spacing = decade * next(step for step in (1, 2, 5, 10) if decade * step >= size / 7)
        places, reach = self._spacing * np.arange(-_GRID_LINES, _GRID_LINES + 1), self._spacing * _GRID_LINES
        lines = [[(at, -reach, 0), (at, reach, 0)] for at in places] + [
            [(-reach, at, 0), (reach, at, 0)] for at in places
        ]
        self._grid.load(mesh.segments(lines, mix(floor_colour(viewing, viewing.floor), theme.muted, 0.35)))
        self._ticks.load(mesh.segments([[(at, 0, 0), (at, 0, -0.06 * size)] for at in places], theme.muted))

    def show(self, pose: Pose) -> None:
        viewing, view = self.viewing, self.viewing.view
        if view.mode_shape or viewing.trajectory.rescue or viewing.in_line_up:
            return self.hide()
        self._show_trail(pose, view.layers.trail and not (view.camera == "eye" and pose.perspective > 0.5))
        return self._show_grid(pose, view.layers.grid and not viewing.presenter.shows_forces)

    def _show_trail(self, pose: Pose, visible: bool) -> None:
        viewing, instant, surface, size = self.viewing, pose.instant, self.viewing.surface, self.viewing.robot_size
        self._start.show(pose.perspective, pose.home + 0.004 * size * surface[:, 2], surface, visible=visible)
        self._course.show(pose.perspective, pose.home + 0.005 * size * surface[:, 2], visible=visible)
        points = self._points.copy()
        points[int(np.searchsorted(self._times, instant.time, side="right")) :] = instant.position @ surface * (1, 1, 0)
        # It ends where the floor or the slope does.
        reach = viewing.trajectory.scenario.rubble.length if viewing.on_slope else viewing.half
        nearest = -viewing.way_up if viewing.on_slope else -viewing.half
        points = points.clip((nearest, -reach, 0), reach) if viewing.floor or viewing.on_slope else points
        self._trail.reshape(np.stack([points[:-1], points[1:]], axis=1).reshape(-1, 3))
        # A rover's is drawn from the near wheels' line, where the rover does not hide it.
        rise = 0.008 if self._aside else 0.012 * pose.perspective - 0.008  # from the side, under a body that lies flat
        near = (0, -self._aside - 3.1 * (1 - pose.perspective) ** 8, rise * size)
        self._trail.show(pose.perspective, pose.home + surface @ near, surface, visible=visible and bool(points.any()))

    def _show_grid(self, pose: Pose, visible: bool) -> None:
        """It is fixed to the floor, but drawn only round the robot."""
        viewing, near = self.viewing, self.viewing.camera_at(pose.perspective) in ("follow", "eye", "cinematic")
        middle = np.round(pose.instant.position / self._spacing) * self._spacing * (1, 1, 0)
        edge = viewing.half if viewing.floor else np.inf
        for solid, shown in ((self._grid, pose.perspective > 0.5), (self._ticks, pose.perspective == 0)):
            if visible and near and shown:
                solid.reshape((solid.mesh.points + middle).clip(-edge, edge))
            solid.show(
                pose.perspective,
                np.add(pose.home, (0, 0, 0.003 * viewing.robot_size)),
                visible=visible and near and shown,
            )

    def legend(self, em: int) -> Image.Image | None:
        if not (self._grid.visible or self._ticks.visible):
            return None
        theme, (unit, per_metre) = self.viewing.theme, words.length_unit(self._spacing)
        text = f"Floor marked every {self._spacing * per_metre:g} {unit}"
        return tag(text, em, theme.muted, theme.paper + "dc")
