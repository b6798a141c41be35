"""Marks on the robot: its centre of mass, the arrows, its starting place and its trail."""

from collections.abc import Hashable

import numpy as np

from physics.robots.path import Contact
from physics.units import GRAVITY, Floats
from scenes import mesh
from scenes.mesh import Mesh
from scenes.props.prop import Prop
from scenes.solid import Order, Solid
from scenes.staging import Pose, Staging

_TRAIL_POINTS = 400


class RobotMarks(Prop):
    def __init__(self) -> None:
        self._centre = Solid("centre of mass", Order.TOPMOST)
        self._plumb = Solid("plumb line", Order.OVER)
        self._demand, self._friction = Solid("floor acceleration", Order.OVER), Solid("friction", Order.OVER)
        self._start = Solid("starting mark", Order.OUTLINE, line_weight=1.2)
        self._trail = Solid("trail", Order.OUTLINE, line_weight=2.6)
        self.solids = (self._centre, self._plumb, self._demand, self._friction, self._start, self._trail)

    def design(self) -> Hashable:
        robot = self.staging.trajectory.scenario.robot
        return robot.wheelbase, robot.track, robot.com_height

    def load(self, staging: Staging) -> None:
        super().load(staging)
        trajectory = staging.trajectory
        # Points at equal distances along the way, so that no turn is cut however long the run.
        travelled = trajectory.robot.signals["slip_distance"].values
        samples = np.searchsorted(travelled, np.linspace(0, travelled[-1], _TRAIL_POINTS))
        self._trail_times = trajectory.time[samples]
        self._trail_points = trajectory.robot.position[samples] * (1, 1, 0)
        longest = max(trajectory.summary.peak_floor_acceleration_g, trajectory.scenario.robot.friction, 1e-3)
        self._metres_per_g = 0.75 * staging.robot_size / longest

    def build(self) -> None:
        staging, theme = self.staging, self.staging.theme
        robot, size = staging.trajectory.scenario.robot, staging.robot_size
        self._centre.load(_centre_of_mass(0.042 * size).moved((0, 0, robot.com_height)))
        self._plumb.load(
            mesh.dashed(
                (0, 0, robot.com_height),
                (0, 0, 0),
                0.03 * size,
                theme.outline if theme.name == "light" else theme.ink,
            )
        )
        for solid, colour in ((self._demand, theme.roof), (self._friction, theme.limit)):
            shaft = mesh.cylinder((0, 0, 0), (0.5, 0, 0), 0.014 * size, colour, sides=8)
            head = mesh.cylinder((0.5, 0, 0), (1, 0, 0), 0.04 * size, colour, tip=0, sides=8)
            solid.load(mesh.join([shaft, head]).unlit().without_edges())
        x, y = 0.75 * robot.wheelbase, 0.72 * robot.track
        corners = np.array([(-x, -y, 0), (x, -y, 0), (x, y, 0), (-x, y, 0), (-x, -y, 0)])
        footprint = [mesh.dashed(corners[side], corners[side + 1], 0.06 * size, theme.muted) for side in range(4)]
        posts = [
            mesh.dashed((end, 0, 0), (end, 0, 0.6 * staging.robot_height), 0.04 * size, theme.muted) for end in (-x, x)
        ]
        self._start.load(mesh.join(footprint + posts))
        self._trail.load(mesh.polyline(np.zeros((_TRAIL_POINTS, 3)), theme.robot))

    def show(self, pose: Pose) -> None:
        staging, instant, depth = self.staging, pose.instant, pose.depth
        layers, size = staging.view.layers, staging.robot_size
        if staging.view.mode_shape or (staging.view.camera == "eye" and depth > 0.5):
            return self.hide()
        standing = instant.contact is not Contact.FALLEN
        self._centre.show(depth, pose.robot, visible=layers.plumb)
        self._plumb.show(depth, pose.robot, visible=layers.plumb and standing)
        # In the side view the arrows lie in the slab. In 3D they lie on it, in front of the robot.
        aside = np.array([0, -depth, depth - 1])
        friction = np.array([instant.signals["friction_x"], instant.signals["friction_y"]])
        for solid, vector, gap in (
            (self._friction, friction, 0),
            (self._demand, instant.floor_acceleration[:2] / GRAVITY, 1),
        ):
            offset = size * (0.06 + 0.095 * gap + depth * (0.42 + 0.03 * gap))
            # The side view cannot show y. In 3D an arrow lies about its middle, and so stays in the close-up.
            arrow = vector * self._metres_per_g * (1, depth)
            self._point(
                solid,
                pose.robot + aside * offset - np.append(arrow, 0) * depth / 2,
                arrow,
                layers.arrows and standing,
                depth,
            )
        lift = pose.home + np.array([0, 0, 0.004])
        self._start.show(depth, lift, visible=layers.trail)
        reached = int(np.searchsorted(self._trail_times, instant.time, side="right"))
        points = self._trail_points.copy()
        points[reached:] = instant.position * (1, 1, 0) if standing else points[reached - 1]
        self._trail.reshape(np.stack([points[:-1], points[1:]], axis=1).reshape(-1, 3))
        # The trail is drawn from the near wheels' line, where the robot does not hide it.
        near = (0, -0.72 * staging.trajectory.scenario.robot.track - 3 * (1 - depth) ** 8, 0.004)
        return self._trail.show(depth, lift + near, visible=layers.trail and reached > 1)

    def _point(self, arrow: Solid, start: Floats, vector: Floats, visible: bool, depth: float) -> None:
        length = float(np.hypot(*vector))
        head = 0.1 * self.staging.robot_size
        shrink = min(1.0, length / head)
        points = arrow.mesh.points * (1, shrink, shrink)
        points[:, 0] = np.interp(points[:, 0], (0, 0.5, 1), (0, length - head * shrink, length))
        arrow.reshape(points)
        arrow.show(
            depth,
            start,
            mesh.rotation(2, np.degrees(np.arctan2(vector[1], vector[0]))),
            visible=visible and length > 0,
        )


def _centre_of_mass(radius: float) -> Mesh:
    """The usual symbol: a disc in black and white quarters."""
    quarters = []
    for quarter in range(4):
        angles = np.pi / 2 * (quarter + np.linspace(0, 1, 7))
        rim = radius * np.column_stack([np.cos(angles), 0 * angles, np.sin(angles)])
        quarters.append(mesh.faces([[(0, 0, 0), *rim]], "#ffffff" if quarter % 2 else "#1d2733").without_edges())
        quarters.append(mesh.polyline(rim, "#1d2733"))
    return mesh.join(quarters).unlit()
