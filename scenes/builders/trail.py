"""Where the robot started and where it has been. Under a small robot, a fine grid shows its size and its motion."""

import math
from collections.abc import Hashable

import numpy as np
from PIL import Image

from physics.units import Floats
from scenes.builders.builder import Builder
from scenes.builders.dressing.bench import has_a_bench, square_side
from scenes.builders.looks import floor_colour
from scenes.geometry import mesh
from scenes.geometry.graph import Node, Order, Rule
from scenes.geometry.mesh import Mesh
from scenes.text import words
from scenes.text.lettering import tag
from scenes.theme import mix
from scenes.viewing import Pose, Viewing

_POINTS = 600
_GRID_LINES = 40  # to each side


def _within(points: Floats, edges: Floats) -> Floats:
    """A trail ends where the floor or the slope does."""
    return points.clip((*edges[0], 0), (*edges[1], 0))


class Trail(Builder):
    """From a cross, under the robot's middle."""

    _aside = 0.0  # m before its middle, at which the trail is drawn

    def __init__(self) -> None:
        self._start = Node("starting mark", Order.OUTLINE, line_weight=1.2)
        self._trail = Node("trail", Order.OUTLINE, line_weight=2.6)
        self._course = Node("course", Order.OUTLINE, line_weight=1.6)
        self.nodes = (self._course, self._start, self._trail)

    def design(self) -> Hashable:
        return type(self.viewing.presenters[0]), self.viewing.presenters[0].proportions

    def load(self, viewing: Viewing) -> None:
        super().load(viewing)
        own = viewing.run.robots[0]
        # In the side view it comes out in front of the slab, however that is turned.
        plan, twists = viewing.outline.plan, viewing.run.structure.torsion
        self._to_the_front = max(3.1, plan.depth / 2 + own.station.home[1] + (plan.width / 2 if twists else 0.1))
        # Points at equal distances along the way, so that no turn is cut however long the run.
        along = own.path.position @ own.station.surface * (1, 1, 0)
        travelled = np.cumsum(np.linalg.norm(np.diff(along, axis=0, prepend=0), axis=1))
        samples = np.searchsorted(travelled, np.linspace(0, travelled[-1], _POINTS))
        self._times, self._points = own.path.time[samples], _within(along[samples], own.station.edges)
        course = viewing.presenters[0].course(viewing.run)
        dashes = mesh.EMPTY if course is None else mesh.segments(np.pad(course, ((0, 0), (0, 1))), viewing.theme.limit)
        self._course.load(dashes)

    def build(self) -> None:
        self._start.load(self._starting_mark())
        self._trail.load(mesh.polyline(np.zeros((_POINTS, 3)), self.viewing.theme.robot))

    def _starting_mark(self) -> Mesh:
        cross = np.array([[(-1, 0, 0), (1, 0, 0)], [(0, -1, 0), (0, 1, 0)]])
        return mesh.segments(0.12 * self.viewing.run.robots[0].robot.size * cross, self.viewing.theme.ink)

    def show(self, pose: Pose) -> None:
        robot, view, perspective = pose.robots[0], self.viewing.view, pose.perspective
        station, size = robot.run.station, robot.run.robot.size
        visible, surface = view.layers.trail and not (view.camera == "eye" and perspective > 0.5), robot.surface
        self._start.show(perspective, robot.home + 0.004 * size * surface[:, 2], surface, visible=visible)
        self._course.show(perspective, robot.home + 0.005 * size * surface[:, 2], surface, visible=visible)
        points, passed = self._points.copy(), int(np.searchsorted(self._times, robot.state.time, side="right"))
        points[passed:] = tip = _within(robot.state.position @ station.surface * (1, 1, 0), station.edges)
        self._trail.rule = Rule("trail", (passed, *tip), (self._points,))
        self._trail.reshape(np.stack([points[:-1], points[1:]], axis=1).reshape(-1, 3))
        rise = 0.008 if self._aside else 0.012 * perspective - 0.008  # from the side, under a body that lies flat
        place = robot.home + surface @ (0, -self._aside, rise * size)
        place[1] -= self._to_the_front * (1 - perspective) ** 8
        self._trail.show(perspective, place, surface, visible=visible and bool(points.any()))


class Footprint(Trail):
    """From the robot's outline at its start, and along its near side, where it does not hide the trail."""

    def _starting_mark(self) -> Mesh:
        theme, robot = self.viewing.theme, self.viewing.run.robots[0].robot
        x, y = 1.03 * np.abs(self.viewing.presenters[0].shape(theme).points_at_rest[:, :2]).max(axis=0)
        self._aside, corners = y, np.array([(-x, -y, 0), (x, -y, 0), (x, y, 0), (-x, y, 0), (-x, -y, 0)])
        sides = [mesh.dashed(corners[side], corners[side + 1], 0.06 * robot.size, theme.muted) for side in range(4)]
        posts = [
            mesh.dashed((end, 0, 0), (end, 0, 0.6 * robot.height), 0.04 * robot.size, theme.muted) for end in (-x, x)
        ]
        return mesh.join(sides + posts)


class FloorGrid(Builder):
    """It is fixed to the floor, but drawn only round the robot."""

    def __init__(self) -> None:
        self._grid = Node("floor grid", Order.OUTLINE, line_weight=0.7)
        self._ticks = Node("floor ruler", Order.OVER, line_weight=0.9)
        self.nodes = (self._grid, self._ticks)
        self._tiled = False

    def design(self) -> Hashable:
        own = self.viewing.run.robots[0]
        return own.robot.size, own.station.floor, self.viewing.outline

    def build(self) -> None:
        own, theme = self.viewing.run.robots[0], self.viewing.theme
        size = own.robot.size
        decade = 10 ** math.floor(math.log10(size / 7))
        self._spacing = decade * next(step for step in (1, 2, 5, 10) if decade * step >= size / 7)
        places, reach = self._spacing * np.arange(-_GRID_LINES, _GRID_LINES + 1), self._spacing * _GRID_LINES
        lines = np.array([[(at, -reach, 0), (at, reach, 0)] for at in places])
        colour = mix(floor_colour(self.viewing, own.station.floor), theme.muted, 0.35)
        self._grid.load(mesh.segments([lines, lines[..., [1, 0, 2]]], colour))
        self._ticks.load(mesh.segments([[(at, 0, 0), (at, 0, -0.06 * size)] for at in places], theme.muted))

    def show(self, pose: Pose) -> None:
        robot, viewing = pose.robots[0], self.viewing
        wanted = viewing.view.layers.grid and viewing.camera_at(pose.perspective) in ("follow", "eye", "cinematic")
        middle = np.round(robot.state.position / self._spacing) * self._spacing * (1, 1, 0)
        edges, place = np.insert(robot.run.station.edges, 2, (-np.inf, np.inf), axis=1), robot.home.copy()
        place[2] += 0.003 * robot.run.robot.size
        self._tiled = wanted and pose.perspective > 0.5 and has_a_bench(viewing)  # the tiles then do its job
        deep = pose.perspective > 0.5 and not self._tiled
        for node, shown in ((self._grid, deep), (self._ticks, pose.perspective == 0)):
            if wanted and shown:
                node.reshape((node.mesh.points + middle).clip(*edges))
            node.show(pose.perspective, place, robot.surface, visible=wanted and shown)

    def legend(self, em: int) -> Image.Image | None:
        if not (self._tiled or self._grid.visible or self._ticks.visible):
            return None
        spacing = square_side(self.viewing.run.robots[0].robot.size) if self._tiled else self._spacing
        theme, (unit, per_metre) = self.viewing.theme, words.length_unit(spacing)
        return tag(f"Floor marked every {spacing * per_metre:g} {unit}", em, theme.muted, theme.paper + "dc")
