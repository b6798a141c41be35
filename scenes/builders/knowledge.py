"""What a searching robot knows, drawn in the building: its bearings, its plan, and what it has not seen."""

import math
from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from physics.control.hearing import Bearing
from physics.control.search.knowledge import CELL, Knowledge
from physics.rotations import rotation
from physics.units import Floats
from physics.world.body import shares_by_height
from scenes.builders.builder import Builder, keep_out_of_the_closeup
from scenes.geometry import mesh
from scenes.geometry.graph import Node, Order, Setting
from scenes.geometry.light import Lamp
from scenes.geometry.mesh import EMPTY, Mesh
from scenes.geometry.veil import FADE, FLOORS, Veil
from scenes.subjects.known import Known, Ray
from scenes.text.labels import Label
from scenes.viewing import Pose

_NIGHT = "#10151d"
_DIMMED = 0.62  # the veil's strength while the planner drives
_ROUND_ABOUT = 11  # cells across: within a room, what is so near to a seen one counts as seen
_DARK, _DUSK = 0.1, (-0.6, 1.2)  # the daylight left indoors; and m within the facade, over which it goes
_SHOWN_RAYS = 2
_UPON_IT, _LEFT_BEHIND = 0.9, 1.0  # m from a crossing; and m in height from a bearing
_NAMED_FOR, _NAMED_AT = 3.0, 1.6  # s; and m along a new bearing


class KnowledgeMarks(Builder):
    labelled_near = True

    def __init__(self) -> None:
        self._wedges, self._fix = Node("bearings", Order.OUTLINE, line_weight=1.8), Node("crossing", Order.OUTLINE)
        self._plan = Node("route", Order.OUTLINE, line_weight=2.4)
        self.nodes = (self._wedges, self._fix, self._plan)
        keep_out_of_the_closeup(*self.nodes)

    def design(self) -> Hashable:
        return self.viewing.run.recording

    def build(self) -> None:
        self._drop = self.viewing.run.robots[0].robot.height - 0.08  # m: marks lie on the floor, as on a map
        self._drawn: dict[Node, object] = {}
        self._spread: tuple[int, Floats] | None = None

    def show(self, pose: Pose) -> None:
        known, layers, theme = pose.known, self.viewing.view.layers, self.viewing.theme
        assert known
        rays = [ray for ray in known.rays if ray.age < _SHOWN_RAYS and _is_fresh(ray.bearing, known)]
        way = known.way_ahead
        if self._is_new(self._wedges, [(ray.bearing, ray.length) for ray in rays]):
            opacities = (
                np.repeat([(0.16, 1) if ray.age else (0.4, 1) for ray in rays], (3, 2), axis=1) if rays else None
            )
            blades = (
                mesh.join(_blade(ray, ray.bearing.place[2] - self._drop, theme.sound) for ray in rays)
                if rays
                else EMPTY
            )
            self._wedges.load(blades, opacities=None if opacities is None else opacities.ravel())
        fix = known.fix if rays and known.fix and math.dist(known.fix.place[:2], known.place[:2]) > _UPON_IT else None
        if self._is_new(self._fix, fix):
            self._fix.load(_ring(np.subtract(fix.place, (0, 0, self._drop)), theme.sound) if fix else EMPTY)
        if self._is_new(self._plan, (known.plan, len(way))):
            self._plan.load(_dashes(known.plan.points, len(way), theme.roof) if known.plan and len(way) > 3 else EMPTY)
        # They ride with the robot's floor. From the side they stand before everything.
        place = pose.ground + self._drift(pose, known.place[2]) + self.viewing.cuts.before_the_walls(pose.perspective)
        outside = self.viewing.camera_at(pose.perspective) != "eye"
        outside = outside and not (pose.broken and known.ended is not None)
        heard = layers.knowledge and pose.perspective > 0.5  # from the side, only the map can show a direction
        for node, layer in zip(self.nodes, (heard, heard, layers.route), strict=True):
            node.show(pose.perspective, place, visible=layer and outside)

    def _is_new(self, node: Node, content: object) -> bool:
        is_new, self._drawn[node] = node not in self._drawn or self._drawn[node] != content, content
        return is_new

    def _drift(self, pose: Pose, height: float) -> Floats:
        outline, carriers = self.viewing.outline, self.viewing.run.recording.carriers
        joints = pose.joints[[carriers.index(own) for own in outline.carriers]]
        return np.zeros(3) if pose.broken else shares_by_height(height, np.array(outline.elevations)) @ joints

    def labels(self, pose: Pose) -> list[Label]:
        known = pose.known
        if not (known and self._wedges.visible) or known.time > known.bearings[-1].time + _NAMED_FOR:
            return []
        ray = known.rays[-1]
        start, end, _ = ray.corners(0)
        text, place = "towards the tone", start + (end - start) * min(_NAMED_AT / ray.length, 1)
        if known.fix and self._fix.visible and math.dist(known.fix.place[:2], start) < 2 * _NAMED_AT:
            text, place = "bearings cross", known.fix.place[:2]
        sides = ((0, 1.5), (0, -1.5), (1, 1)) if abs(math.cos(ray.bearing.direction)) > 0.6 else ((1, 0), (-1, 0))
        anchor = np.append(place, ray.bearing.place[2] - self._drop + 0.15)
        return [Label(text, self.viewing.theme.sound, anchor, sides)]

    def set_in(self, setting: Setting, pose: Pose) -> Setting:
        assert pose.known
        if self.viewing.camera_at(pose.perspective) == "eye":
            return _by_its_lamp(setting, pose, pose.known)
        return replace(setting, veil=self._veil(pose.known, pose.perspective))

    def _veil(self, known: Known, perspective: float) -> Veil | None:
        """It falls as the robot sets out, and lifts when the search is over. From the side it only hides."""
        whole, over_for = known.whole, 0.0 if known.ended is None else known.time - known.ended
        strength = (
            _DIMMED * perspective * min((known.time - float(whole.first_seen.min())) / FADE, 1 - over_for / FADE, 1)
        )
        if not (known.by_hand or self.viewing.view.layers.knowledge):
            return None
        lowest = max(min(known.floor - 2, len(whole.levels) - FLOORS), 0)
        first_seen = self._first_seen(whole)[lowest : lowest + FLOORS]
        levels = np.append(whole.levels - 0.12, np.full(FLOORS, 1e6))[lowest : lowest + FLOORS + 1]
        bounds = whole.corner + np.outer((0, CELL), first_seen.shape[1:])
        return Veil(first_seen, known.time, bounds, levels, _NIGHT, 1.0 if known.by_hand else max(strength, 0.0))

    def _first_seen(self, whole: Knowledge) -> Floats:
        """Spread within each room, over the tops of things and the gaps between rays, but never through a wall."""
        from scipy import ndimage

        count, damage = int(np.isfinite(whole.first_seen).sum()), self.viewing.run.recording.damage
        assert damage
        if self._spread is None or self._spread[0] != count:
            spread = whole.first_seen.astype(float)
            for room in damage.plan.rooms:
                (x0, y0), (x1, y1) = np.round((room.bounds - whole.corner) / CELL).astype(int)
                within = np.full_like(spread[:, x0:x1, y0:y1], np.inf)
                within[:, 2:-2, 2:-2] = whole.first_seen[:, x0 + 2 : x1 - 2, y0 + 2 : y1 - 2]
                spread[:, x0:x1, y0:y1] = ndimage.minimum_filter(within, (1, _ROUND_ABOUT, _ROUND_ABOUT))
            self._spread = count, spread
        return self._spread[1]


def _by_its_lamp(setting: Setting, pose: Pose, known: Known) -> Setting:
    """The power is out, so the daylight goes as it passes the entrance."""
    robot, within = pose.robots[0], float((setting.half_sides - np.abs(known.place[:2])).min())
    daylight = _DARK if known.floor else float(np.interp(within, _DUSK, (1, _DARK)))
    place, dip = robot.presenter.eye(robot.state.signals)
    x, y, z = (robot.foot + robot.turn @ place).tolist()
    along, across, up = (robot.turn @ rotation(1, dip)[:, 0]).tolist()
    lamp = Lamp((x, y, z), (along, across, up), spread=46.0, reach=4.5)
    red, green, blue = np.multiply(lamp.colour, 1 - daylight).tolist()
    lighting = replace(setting.lighting, daylight=daylight, lamp=replace(lamp, colour=(red, green, blue)))
    return replace(setting, lighting=lighting)


def _is_fresh(bearing: Bearing, known: Known) -> bool:
    """Until the robot has climbed away from it, or has seen the survivor."""
    return not known.sighting and abs(bearing.place[2] - known.place[2]) < _LEFT_BEHIND


def _blade(ray: Ray, height: float, colour: str) -> Mesh:
    """A wedge of three points, and a line of two along its middle."""
    wedge, line = (np.column_stack([ray.corners(own), np.full(3, height)]) for own in (2, 0))
    return mesh.join([mesh.faces([wedge], colour).unlit().without_edges(), mesh.polyline(line[:2], colour)])


def _ring(place: Floats, colour: str) -> Mesh:
    angles = np.linspace(0, 2 * np.pi, 25)
    circle = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    ring = mesh.wire(place + 0.25 * circle, 0.02, colour)
    return mesh.join([ring, mesh.ball(place, 0.06, colour)]).unlit().without_edges()


def _dashes(points: Floats, left: int, colour: str) -> Mesh:
    """Of the last so many points. The dashes keep their places as the robot uses them up."""
    from scipy import ndimage

    smooth = ndimage.uniform_filter1d(points, 5, axis=0, mode="nearest")
    smooth[:, 2] = ndimage.uniform_filter1d(ndimage.maximum_filter1d(points[:, 2], 5), 5, mode="nearest") + 0.04
    ends = np.arange(len(points) - 1, len(points) - left, -2)
    return mesh.segments(np.stack([smooth[ends], smooth[ends - 1]], axis=1), colour)
