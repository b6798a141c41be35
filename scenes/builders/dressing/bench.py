"""The floor that a small robot is tried on, and things beside its path that give its scale.

All keep clear of everywhere that it goes. What is not taped down is there only if the floor never moves.
"""

import math
from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from physics.rotations import matrices_of, rotation
from physics.units import Floats
from scenes.builders.builder import Builder
from scenes.builders.dressing import stationery
from scenes.builders.seats import Seats
from scenes.builders.street.surfaces import flats, outdoors
from scenes.geometry.graph import Node, Setting
from scenes.geometry.material import Material, Pattern
from scenes.geometry.mesh import Mesh
from scenes.subjects.table import telling_moment
from scenes.viewing import Pose, Viewing

_REACH = 0.62  # of a robot's size: from its middle to beyond its farthest point
_TINY = 0.05  # m: so small a robot stands on squared paper
_SMALL = 0.15  # m
_SUN = -24.0  # degrees of azimuth, at which a shadow falls in sight of the camera that follows a robot
_LONGEST_RULE = 300  # cm
_RULE_ROOM = 0.021  # m from its middle line to beyond its tapes
_AWAY = (-0.5, 0.87)  # from the camera that follows a robot
_SAMPLES = 400  # along a path, at equal distances


def square_side(size: float) -> float:
    """m, of the tiles or the squares under a robot of that size."""
    return 0.002 if size < _TINY else 0.05 if size < _SMALL else 0.1 if size < 0.42 else 0.3


def has_a_bench(viewing: Viewing) -> bool:
    """Not where it has a room's own floor, or shares its floor with things that move."""
    run = viewing.run
    shares_the_roof = run.structure.attachments and run.robots[0].station.floor == run.scenario.building.storeys
    return not (run.scenario.robot_has_company or shares_the_roof)


class Bench(Builder):
    def __init__(self) -> None:
        self._floor, self._rule = Node("tiled floor"), Node("rule")
        self._things = {name: Node(name, line_weight=0.7) for name in ("mug", "pencil", "coin")}
        self._things["mug"].fill = 0.5
        self._seat = Seats("mug")
        self._seat.build(np.array([[(-0.034, -0.034, 0), (0.034, 0.034, 0.095)]]))
        self.nodes = (*self._things.values(), self._rule, self._floor, self._seat.node)

    def load(self, viewing: Viewing) -> None:
        robots, lead = viewing.run.robots, viewing.run.robots[0]
        self._size = float(np.median([own.robot.size for own in robots]))
        # From the first robot's start: where each goes, and how far it reaches from there.
        self._ways = np.vstack([_way(own.path.position) + (own.station.home - lead.station.home)[:2] for own in robots])
        self._reaches = np.repeat([_REACH * own.robot.size for own in robots], _SAMPLES)
        self._low = (self._ways - self._reaches[:, None]).min(0)
        self._high = (self._ways + self._reaches[:, None]).max(0)
        around = np.array([np.floor(self._low) - 2, np.ceil(self._high) + 2])
        self._edges = np.where(np.isinf(lead.station.edges), around, lead.station.edges)
        super().load(viewing)
        self._places = self._laid_out(viewing) if has_a_bench(viewing) else {}

    @property
    def _rule_span(self) -> tuple[float, int]:
        """Its zero, and its centimetres."""
        start = float(max(self._low[0], self._edges[0, 0] + 0.05))
        wanted = next((own for own in (15, 30, 100, 200) if own >= 100 * (self._high[0] - start)), _LONGEST_RULE)
        return start, max(1, min(wanted, math.floor(100 * (self._edges[1, 0] - start)) - 5))

    def design(self) -> Hashable:
        return square_side(self.viewing.run.robots[0].robot.size), self._edges.tobytes(), self._rule_span[1]

    def build(self) -> None:
        theme, side = self.viewing.theme, square_side(self.viewing.run.robots[0].robot.size)
        if self._size < _TINY:
            bounds, colour = np.array([(-0.148, -0.105), (0.148, 0.105)]).clip(*self._edges), "#eef2f2"
            material = Material("squared paper", pattern=Pattern(side, side, side / 16, joint_shade=-0.2, variation=0))
        else:
            bounds, colour = self._edges, "#cfd6d8"
            material = Material("tiles", 0.7, pattern=Pattern(side, side, side / 36, joint_shade=0.16, variation=0.04))
        self._floor.load(flats(bounds, 0, outdoors(colour, theme)).without_edges(), materials=(material,))
        self._rule.load(stationery.rule(self._rule_span[1]).without_edges())
        for node, make in zip(self._things.values(), (stationery.mug, stationery.pencil, stationery.coin), strict=True):
            node.load(make(), outline=theme.outline)

    def _laid_out(self, viewing: Viewing) -> dict[Node, tuple[Floats, float]]:
        """Each one's place and heading. They gather behind where the robot is at the run's most telling moment."""
        run, size, (mug, pencil, coin) = viewing.run, self._size, self._things.values()
        middle = run.robots[0].at(telling_moment(run)).position[:2] if len(run.robots) == 1 else self._ways.mean(axis=0)
        places: dict[Node, tuple[Floats, float]] = {self._floor: (np.zeros(2), 0.0)}
        taken = np.column_stack([self._ways, self._reaches])
        (zero, centimetres), beside = self._rule_span, self._beside_the_way(viewing)
        if self._edges[0, 1] + _RULE_ROOM < beside < self._edges[1, 1] - _RULE_ROOM:
            places[self._rule] = np.array([zero, beside]), 0.0
            xs = np.arange(zero - 0.02, zero + centimetres / 100 + 0.03, 0.01)
            taken = np.vstack([taken, [(x, beside, _RULE_ROOM) for x in xs]])
        still = not (run.response.ground_displacement.any() or run.roof_drift.any())
        loose = (
            [(coin, -1.4 * size, 20.0)] if size < _TINY else [(mug, -0.95 * size - 0.03, 0.0), (coin, 0.8 * size, 20.0)]
        )
        for node, along, heading in [*(loose if still else []), (pencil, 0.7 * size + 0.09, -8.0)]:
            discs = _discs(node.mesh, heading)
            if (place := self._clear_spot(middle + np.array([along, 0]), discs, taken)) is not None:
                places[node], taken = (place, heading), np.vstack([taken, discs + np.append(place, 0)])
        return places

    def _beside_the_way(self, viewing: Viewing) -> float:
        """Where the rule lies: before a row of robots, or one that never turns aside; or else behind its way."""
        lead, *others = viewing.run.robots
        if others:
            return float(self._low[1] - _RULE_ROOM)
        if matrices_of(lead.path.orientation)[:, 1, 1].min() < 0.9999:
            return float(self._high[1] + _RULE_ROOM)
        near_side = viewing.presenters[0].shape(viewing.theme).points_at_rest[:, 1].min()
        return float(self._ways[:, 1].min() + 1.1 * near_side - _RULE_ROOM)

    def _clear_spot(self, wanted: Floats, discs: Floats, taken: Floats) -> Floats | None:
        """The first one going away from the camera, if the floor has any."""
        for spot in wanted + 0.06 * self._size * np.outer(range(200), _AWAY):
            middles = discs[:, :2] + spot
            if ((middles - discs[:, 2:] < self._edges[0]) | (middles + discs[:, 2:] > self._edges[1])).any():
                return None
            if (np.hypot(*(middles[:, None] - taken[:, :2]).T) > (taken[:, 2:] + discs[:, 2])).all():
                return np.asarray(spot)
        return None

    def set_in(self, setting: Setting, pose: Pose) -> Setting:
        bounced = 0.3 * np.array(setting.lighting.sunlight) + setting.lighting.groundlight  # off the pale floor
        return replace(setting, lighting=replace(setting.lighting, azimuth=_SUN, groundlight=tuple(bounced)))

    def show(self, pose: Pose) -> None:
        self.hide()
        robot, perspective = pose.robots[0], pose.perspective
        # From the side, only the mug tells anything, if it fits the picture; and it stands well behind.
        tallest = self._things["mug"] if self._size >= _SMALL else None
        for node, (place, heading) in self._places.items():
            lift = self._size * (0.001 if node is self._floor else 0.0012)
            at = robot.home + robot.surface @ (*place, lift) + (0, (1 - perspective) ** 30, 0)
            wanted = perspective > 0 or node is tallest
            node.show(perspective, at, robot.surface @ rotation(2, heading), visible=wanted)
        if (mug := self._things["mug"]).visible:
            self._seat.show(np.eye(4)[None], perspective, mug.matrix, np.array([(-1, -1), (1, 1)]))


def _way(positions: Floats) -> Floats:
    travelled = np.cumsum(np.hypot(*np.diff(positions[:, :2], axis=0, prepend=positions[:1, :2]).T))
    at = np.linspace(0, travelled[-1], _SAMPLES)
    return np.column_stack([np.interp(at, travelled, positions[:, axis]) for axis in (0, 1)])


def _discs(shape: Mesh, heading: float) -> Floats:
    """(discs, 3): the middles and the radius of a row of them that covers it."""
    low, high = shape.points[:, :2].min(axis=0), shape.points[:, :2].max(axis=0)
    half = max(-low[1], high[1])
    xs, step = np.linspace(low[0], high[0], 9, retstep=True)
    middles = np.outer(xs, rotation(2, heading)[:2, 0])
    if high[0] - low[0] < 2.01 * half:  # it is round
        return np.array([(0, 0, half)])
    return np.column_stack([middles, np.full(len(xs), np.hypot(half, step / 2))])
