"""Marks on the rover: its centre of mass, and the arrows of the forces on it."""

from collections.abc import Hashable

import numpy as np

from physics.recording.path import Contact
from physics.robots.rover.body import WHEELS, wheel_loads
from physics.rotations import rotation
from physics.units import Floats
from scenes.builders.builder import Builder
from scenes.geometry import mesh
from scenes.geometry.graph import Node, Order
from scenes.geometry.mesh import Mesh
from scenes.theme import rgb
from scenes.viewing import Pose, Viewing


class ForceMarks(Builder):
    def __init__(self) -> None:
        self._centre = Node("centre of mass", Order.TOPMOST)
        self._plumb = Node("plumb line", Order.OVER)
        self._demand, self._friction = Node("floor acceleration", Order.OVER), Node("friction", Order.OVER)
        self._loads = Node("wheel loads", Order.OVER)
        self.nodes = (self._centre, self._plumb, self._demand, self._friction, self._loads)

    def design(self) -> Hashable:
        robot = self.viewing.run.rover
        return robot.wheelbase, robot.track, robot.whole_com_height, self.viewing.run.rover.height

    def load(self, viewing: Viewing) -> None:
        super().load(viewing)
        longest = viewing.demand_scale
        self._metres_per_g = 0.75 * viewing.run.rover.size / longest

    def build(self) -> None:
        viewing, theme = self.viewing, self.viewing.theme
        robot, size = viewing.run.rover, viewing.run.rover.size
        self._height = robot.whole_com_height  # with a mast it is a quadrature, too slow for every frame
        self._centre.load(_centre_of_mass(0.042 * size))
        self._plumb.load(mesh.dashed((0, 0, 0), (0, 0, -1), 0.03 * size / self._height, theme.ink))
        upward = rotation(1, -90)
        self._loads.load(mesh.join([mesh.arrow(0.011 * size, theme.load).turned(upward)] * len(WHEELS)))
        for node, colour in ((self._demand, theme.roof), (self._friction, theme.limit)):
            node.load(mesh.arrow(0.014 * size, colour))

    def show(self, pose: Pose) -> None:
        viewing, layers = self.viewing, self.viewing.view.layers
        in_contact = "load" not in pose.robots[0].state.signals  # among things, more than the floor pushes it
        if in_contact or (viewing.view.camera == "eye" and pose.perspective > 0.5):
            return self.hide()
        standing = pose.robots[0].state.contact < Contact.TOPPLED
        self._show_plumb(pose, layers.plumb, standing)
        self._show_forces(pose, layers.arrows and standing)
        return self._show_loads(pose, layers.arrows and standing)

    def _show_plumb(self, pose: Pose, visible: bool, standing: bool) -> None:
        """It turns to the colour of danger once it falls outside the wheels."""
        own = pose.robots[0]
        viewing, robot = self.viewing, self.viewing.run.rover
        centre, normal = own.position + self._height * own.turn[:, 2], own.surface[:, 2]
        self._centre.show(pose.perspective, centre, visible=visible)
        level_ground = centre[2] - pose.ground[2] if own.run.station.slope_deg else np.inf
        length = min((centre - own.home) @ normal / normal[2], level_ground)
        x, y, z = np.abs(own.turn[2])
        outside = self._height * max(x / robot.wheelbase, y / robot.track) > z / 2
        colours = np.broadcast_to(
            rgb(viewing.theme.danger if outside else viewing.theme.ink), self._plumb.mesh.points.shape
        )
        self._plumb.reshape(self._plumb.mesh.points * length)
        self._plumb.show(pose.perspective, centre, visible=visible and standing, colours=colours)

    def _show_forces(self, pose: Pose, visible: bool) -> None:
        """In the side view they lie in the slab. In 3D they lie on it, in front of the robot."""
        own = pose.robots[0]
        viewing, perspective, signals = self.viewing, pose.perspective, own.state.signals
        size, aside = viewing.run.rover.size, np.array([0, -perspective, perspective - 1])
        under = (own.position - own.home) @ own.surface * (1, 1, 0)
        for node, name, gap in ((self._friction, "friction", 0), (self._demand, "demand", 1)):
            # The side view cannot show y. In 3D an arrow lies about its middle, and so stays in the close-up.
            arrow = np.array([signals[f"{name}_x"], signals[f"{name}_y"] * perspective, 0]) * self._metres_per_g
            arrow *= min(1, size / max(float(np.linalg.norm(arrow)), 1e-9))  # an impact is off the scale
            start = (
                under
                + aside * size * (0.06 + 0.095 * gap + perspective * (0.42 + 0.03 * gap))
                - arrow * perspective / 2
            )
            node.reshape(_stretched(node.mesh.points, 0, float(np.linalg.norm(arrow)), 0.1 * size))
            turn = own.surface @ rotation(2, np.degrees(np.arctan2(arrow[1], arrow[0])))
            node.show(perspective, own.home + own.surface @ start, turn, visible=visible and arrow.any())

    def _show_loads(self, pose: Pose, visible: bool) -> None:
        """Rising from each wheel's contact. The side view adds up the two wheels of an axle."""
        own = pose.robots[0]
        viewing, robot, signals = self.viewing, self.viewing.run.rover, own.state.signals
        loads = wheel_loads(robot, min(signals["load"], 1.5), signals["pressure_x"], signals["pressure_y"])
        loads = loads + (1 - pose.perspective) * loads[[1, 0, 3, 2]]
        if pose.perspective:  # the far wheels' arrows would show through the robot
            loads[1::2] *= 1 - pose.perspective if viewing.camera_at(1) != "top" and not signals["tilt_y"] else 1
        places = WHEELS * (robot.wheelbase, robot.track) @ own.turn.T[:2]
        arrow, size = self._loads.mesh.points[: len(self._loads.mesh.points) // len(WHEELS)], viewing.run.rover.size
        length = (0.5 + 0.4 * pose.perspective) * size
        arrows = [_stretched(arrow, 2, length * load, 0.07 * size) @ own.surface.T for load in loads]
        self._loads.reshape((np.array(arrows) + places[:, None]).reshape(-1, 3))
        self._loads.show(pose.perspective, own.position, visible=visible)


def _stretched(arrow: Floats, axis: int, length: float, head: float) -> Floats:
    shrink = min(1.0, length / head)
    points = arrow * shrink
    points[:, axis] = np.interp(arrow[:, axis], (0, 0.5, 1), (0, length - head * shrink, length))
    return points


def _centre_of_mass(radius: float) -> Mesh:
    """The usual symbol: a disc in black and white quarters."""
    quarters = []
    for quarter in range(4):
        angles = np.pi / 2 * (quarter + np.linspace(0, 1, 7))
        rim = radius * np.column_stack([np.cos(angles), 0 * angles, np.sin(angles)])
        quarters.append(mesh.faces([[(0, 0, 0), *rim]], "#ffffff" if quarter % 2 else "#1d2733").without_edges())
        quarters.append(mesh.polyline(rim, "#1d2733"))
    return mesh.join(quarters).unlit()
