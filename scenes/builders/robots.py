"""The robots, each a tree of parts, with their shadows and labels."""

from collections.abc import Hashable

import numpy as np

from physics.recording.path import Contact
from physics.units import Floats
from scenes.builders.builder import Builder
from scenes.builders.seats import OVER_THE_COVERING, Seats
from scenes.cameras.framing import sway_room
from scenes.geometry.graph import Node, matrices_from
from scenes.robots.presenter import Presenter
from scenes.text import words
from scenes.text.labels import Label
from scenes.theme import Theme
from scenes.viewing import Pose, RobotPose, Viewing

_UNFILLED = (0.14, 0.14, 0)  # of the box round a robot, on each side


class Robots(Builder):
    labelled_near = True

    def __init__(self) -> None:
        self._robots: dict[str, _Robot] = {}

    def design(self) -> Hashable:
        return tuple((type(presenter), presenter.proportions) for presenter in self.viewing.presenters)

    def build(self) -> None:
        self._robots = {own.name: self._robots.get(own.name) or _Robot(own.name) for own in self.viewing.run.robots}
        for robot, presenter in zip(self._robots.values(), self.viewing.presenters, strict=True):
            robot.build(presenter, self.viewing.theme)
        self.nodes = tuple(node for robot in self._robots.values() for node in (robot.node, robot.seat.node))

    def show(self, pose: Pose) -> None:
        self.hide()
        for own in pose.robots:
            self._robots[own.run.name].show(own, pose, self.viewing)

    def labels(self, pose: Pose) -> list[Label]:
        viewing = self.viewing
        hides_a_room = viewing.run.scenario.robot_is_indoors and not viewing.is_near(pose.perspective)
        return (
            [] if hides_a_room or viewing.subject.names_robots else [self._label(robot, pose) for robot in pose.robots]
        )

    def _label(self, robot: RobotPose, pose: Pose) -> Label:
        viewing, home, size = self.viewing, robot.run.station.home, robot.run.robot.size
        word, colour = words.status(robot.state, viewing.theme)
        too_late = pose.instant.collapsed and not viewing.run.response.standing
        text, colour = ("building collapsed", viewing.theme.danger) if too_late else (words.robot_is(word), colour)
        a_speck = (
            len(viewing.outline.elevations) > 3 and robot.state.contact is not Contact.FALLEN and not home[:2].any()
        )
        if a_speck and not viewing.is_near(pose.perspective):
            # On a tall building the label stands beside its floor, and points at it.
            beside = np.array([sway_room(viewing), -viewing.outline.half_depth, home[2] + 0.3])
            return Label(f"◂ {text}", colour, beside, ((1, 0),), "◂ robot slide-rock")
        behind = 0.5 * size if viewing.camera_at(pose.perspective) == "top" else 0.0
        upright = 1 if robot.presenter.corners() is None else max(robot.turn[2, 2], 0.5)
        above = robot.foot + np.array([0, behind, robot.run.robot.height * upright + 0.1 * min(size, 0.8)])
        return Label(text, colour, above, ((0, 1), (0.8, 1), (0, 3)), "robot slide-rock")


class _Robot:
    def __init__(self, name: str) -> None:
        self.node = Node(name, line_weight=0.7)
        self.node.fill = 0.65
        self.seat = Seats(name)

    def build(self, presenter: Presenter, theme: Theme) -> None:
        self._shape = presenter.shape(theme)
        self.node.load(self._shape.as_made, outline=theme.outline, parts=self._shape.parts)
        points = self._shape.points_at_rest
        box = np.array([points.min(axis=0), points.max(axis=0)])
        self.seat.build((box + (box[::-1] - box) * _UNFILLED)[None])

    def show(self, robot: RobotPose, pose: Pose, viewing: Viewing) -> None:
        moves = robot.presenter.moves(robot.state.signals | {"time": robot.state.time})
        self.node.move_parts(self._shape.matrices(moves))
        stretch = 1 if pose.perspective else max(1, 0.5 / robot.run.robot.size)
        place = robot.position + self._seating(robot) + viewing.cuts.before_the_walls(pose.perspective)
        self.node.show(pose.perspective, place, robot.turn, stretch=stretch)
        if not pose.broken:
            self._show_its_seat(robot, pose, viewing)

    def _seating(self, robot: RobotPose) -> Floats:
        """The physics touches with points, and the drawing with round tyres: this brings the one down on the other."""
        station, corners = robot.run.station, robot.presenter.corners()
        if corners is None or (robot.state.contact <= Contact.SLIPPING and station.slope_deg is None):
            return np.zeros(3)
        rise = station.surface[2, 0] / station.surface[0, 0]
        foot = robot.home[0] + station.edges[0, 0] * station.surface[0, 0] if rise else 0.0

        def clearance(points: Floats) -> float:
            x, _, z = (robot.position + points @ robot.turn.T).T
            return float((z - rise * np.maximum(x - foot, 0)).min())

        return np.array([0, 0, clearance(corners) - clearance(self._shape.points_at_rest)])

    def _show_its_seat(self, robot: RobotPose, pose: Pose, viewing: Viewing) -> None:
        floor, edges = matrices_from(robot.surface, robot.home), robot.run.station.edges
        self.seat.strength = 0.45 if "bench" in viewing.marks else 1  # there the sun seats it
        if viewing.run.scenario.mission.is_on:  # what it stands on is not level
            floor = matrices_from(robot.turn, robot.position + OVER_THE_COVERING * robot.turn[:, 2])
        if robot.state.contact is Contact.FALLEN:
            floor, edges = matrices_from(np.eye(3), pose.ground), np.full((2, 2), np.inf) * [[-1], [1]]
        floor[2, 3] += OVER_THE_COVERING if viewing.run.scenario.robot_is_indoors else 0.002 * robot.run.robot.size
        self.seat.show(np.linalg.inv(floor) @ self.node.matrix[None], pose.perspective, floor, edges)
