"""A rescue's survivor, its lane, the planned route, and the map of where the robot can climb."""

from collections.abc import Hashable
from functools import lru_cache
from itertools import pairwise

import numpy as np
from PIL import Image, ImageDraw

from physics.rescue.record import Rescue
from physics.rescue.route import CELL, Route
from physics.rubble.parameters import LANE
from physics.units import Floats
from scenes.builders.builder import Builder
from scenes.geometry import mesh
from scenes.geometry.mesh import Mesh
from scenes.overlays.stickers import Label
from scenes.shadows import Shadow
from scenes.solid import Order, Solid
from scenes.text.lettering import line_height, rounded, small_size, width_of, write
from scenes.theme import Theme
from scenes.viewing import Pose

_SHOULDER = np.array([0.02, -0.2, 0.58])
_JACKET, _TROUSERS, _SKIN, _HAIR, _CONE = "#d6336c", "#3d5a80", "#c68e62", "#2e2420", "#f2641e"
_FACING = 205  # degrees: towards the robot, and a little towards the camera


class MissionBuilder(Builder):
    labelled_near = True

    def __init__(self) -> None:
        self._survivor, self._arm = Solid("survivor", line_weight=0.6), Solid("waving arm", line_weight=0.6)
        self._cones, self._map = Solid("cones", line_weight=0.6), Solid("where it can climb", Order.OUTLINE)
        self._route = Solid("route", Order.OUTLINE, line_weight=2.4)
        self.solids = (self._survivor, self._arm, self._cones, self._map, self._route)
        self.shadows = tuple(Shadow(solid, Order.PAVING_SHADOW) for solid in self.solids[:3])

    def design(self) -> Hashable:
        return self.viewing.trajectory.rescue

    def build(self) -> None:
        run, theme = self.viewing.trajectory, self.viewing.theme
        self._drawn: Route | None = None
        if run.rescue and run.debris:
            self._survivor.load(_sitting().without_edges())
            self._arm.load(_arm().without_edges())
            self._cones.load(_cones(run.rescue, run.debris.reach))
            self._map.load(_tiles(run.rescue, theme))

    def show(self, pose: Pose) -> None:
        viewing, rescue, time = self.viewing, self.viewing.trajectory.rescue, pose.instant.time
        if rescue is None:
            return self.hide()
        place, perspective, layers = pose.ground + viewing.pile, pose.perspective, viewing.view.layers
        facing = mesh.rotation(2, 180 + (_FACING - 180) * perspective)
        wave = mesh.rotation(1, 28 * np.sin(7 * time)) if pose.instant.doing != "reached" else mesh.rotation(1, 70)
        self._survivor.show(perspective, place + rescue.survivor, facing)
        self._arm.show(perspective, place + rescue.survivor + facing @ _SHOULDER, facing @ wave)
        self._cones.show(perspective, place, visible=perspective > 0.5)
        self._map.show(perspective, place, visible=layers.climbable and perspective > 0.5)
        for shadow in self.shadows:
            shadow.show(perspective, viewing.theme.paving, pose.ground[2])
        route = next((route for route in reversed(rescue.routes) if route.time <= time), None)
        if route and route is not self._drawn:
            self._drawn = route
            self._route.load(_dashes(route, viewing.theme))
        forward = np.array([0, -6 * (1 - perspective) ** 8, 0])
        return self._route.show(perspective, place + forward, visible=layers.route and route is not None)

    def labels(self, pose: Pose) -> list[Label]:
        rescue = self.viewing.trajectory.rescue
        if rescue is None or pose.instant.doing == "reached":
            return []
        above = self.viewing.pile + rescue.survivor + (0, 0, 1.15)
        return [Label("survivor", self.viewing.theme.danger, above, ((0, 1), (1, 1), (1, 0)))]

    def legend(self, em: int) -> Image.Image | None:
        return _legend(self.viewing.theme, small_size(em)) if self._map.visible else None


def _limb(joints: list[tuple[float, float, float]], radius: float, colour: str) -> Mesh:
    bones = [mesh.cylinder(start, end, radius, colour, sides=8) for start, end in pairwise(joints)]
    return mesh.join([*bones, *(mesh.ball(joint, radius, colour, 8) for joint in joints)])


def _sitting() -> Mesh:
    """A person on the ground who faces x, with their knees drawn up."""
    parts = [_limb([(0, y, 0.14), (0.02, y, 0.52)], 0.125, _JACKET) for y in (-0.06, 0.06)]
    parts += [mesh.ball((0.04, 0, 0.78), 0.105, _SKIN), mesh.ball((0.015, 0, 0.805), 0.106, _HAIR)]
    for y, bend in ((-0.11, 0.36), (0.11, 0.2)):
        ankle = (0.95 - bend, 1.3 * y, 0.07)
        parts.append(_limb([(0.03, y, 0.1), (0.4 - 0.2 * bend, 1.3 * y, bend), ankle], 0.07, _TROUSERS))
        parts.append(_limb([ankle, (ankle[0] + 0.13, ankle[1], 0.07)], 0.055, _HAIR))
    parts.append(_limb([(0.02, 0.2, 0.58), (-0.08, 0.27, 0.32), (-0.1, 0.3, 0.08)], 0.05, _JACKET))
    return mesh.join([*parts, mesh.ball((-0.1, 0.3, 0.045), 0.05, _SKIN, 8)])


def _arm() -> Mesh:
    sleeve = _limb([(0, 0, 0), (0.04, -0.1, 0.24), (0.02, -0.1, 0.46)], 0.05, _JACKET)
    return mesh.join([sleeve, mesh.ball((0.02, -0.1, 0.53), 0.055, _SKIN, 8)])


def _cones(rescue: Rescue, reach: float) -> Mesh:
    """They mark the lane on the open ground."""
    bands = ((0.02, 0.17, _CONE), (0.17, 0.27, "#ffffff"), (0.27, 0.4, _CONE))
    rings = [mesh.lathe([(0.11 - 0.23 * z, z) for z in (low, high)], colour, 10) for low, high, colour in bands]
    cone = mesh.join([*rings, mesh.box((-0.14, 0.14), (-0.14, 0.14), (0, 0.025), _CONE)]).without_edges()
    ends = (rescue.start[0] - 0.4, -reach - 0.55, reach + 0.55, reach + 1.8)
    return mesh.join(cone.moved((x, y, 0)) for x in ends for y in (-LANE, LANE))


def _over(rescue: Rescue) -> Floats:
    """(x, y, 3): the map's cells, clear of the pieces within them."""
    from scipy import ndimage

    terrain = rescue.terrain
    heights = (terrain.heights + ndimage.maximum_filter(terrain.heights, 2)) / 2
    return np.dstack([*np.meshgrid(terrain.x, terrain.y, indexing="ij"), heights + 0.015])


def _tiles(rescue: Rescue, theme: Theme) -> Mesh:
    """Squares where it can climb, and larger diamonds where it cannot."""
    places, can = _over(rescue), rescue.terrain.climbable
    square = CELL * 0.27 * np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)])
    diamond = 1.35 * square @ mesh.rotation(2, 45).T
    kinds = ((can, square, theme.limit), (~can, diamond, theme.danger))
    tiles = [mesh.faces(places[where][:, None] + shape, colour) for where, shape, colour in kinds if where.any()]
    return mesh.join(tiles).unlit().without_edges()


def _dashes(route: Route, theme: Theme) -> Mesh:
    from scipy import ndimage

    points = ndimage.uniform_filter1d(route.points, 3, axis=0, mode="nearest")
    points[:, 2] = ndimage.uniform_filter1d(ndimage.maximum_filter1d(route.points[:, 2], 3), 3) + 0.03
    ends = np.stack([points[:-1], points[:-1] + 0.6 * np.diff(points, axis=0)], axis=1)
    return mesh.segments(ends, theme.roof if route.safe else theme.danger)


@lru_cache(maxsize=4)
def _legend(theme: Theme, em: int) -> Image.Image:
    line, texts = line_height(em), ("it can climb on", "it cannot")
    image = rounded(width_of(texts[0], em) + round(2.3 * em), 2 * line, round(0.35 * em), theme.paper + "dc").copy()
    for row, (text, colour) in enumerate(zip(texts, (theme.limit, theme.danger), strict=True)):
        ImageDraw.Draw(image).regular_polygon((0.95 * em, (row + 0.5) * line, 0.45 * em), 4, 45 * row, colour)
        write(image, 1.8 * em, row * line, text, em, colour)
    return image
