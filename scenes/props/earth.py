"""The ground in section, and the fixed ruler that it moves against."""

from collections.abc import Hashable

import numpy as np

from physics.units import Floats
from scenes import mesh, words
from scenes.mesh import Mesh
from scenes.props.prop import Prop
from scenes.shot import ease
from scenes.solid import Order, Skin, Solid
from scenes.staging import Pose, Staging
from scenes.stickers import Label
from scenes.theme import mix

_SOIL_SHARE = 0.78  # of the section's depth; the rest is rock
_FAR = 20_000.0


def front_edge(staging: Staging, depth: float) -> float:
    """Where the land is cut off. The cut slides out of sight as the view gains depth, unless it shows soil."""
    if staging.has_soil:
        return -staging.yard_depth
    return -staging.yard_depth - 2 * staging.size * depth**2 if depth < 0.8 else -_FAR


class EarthProp(Prop):
    def __init__(self) -> None:
        self._section = Solid("section", Order.SECTION)
        self._hatching = Solid("hatching", Order.MARKINGS, line_weight=0.8)
        self._ruler, self._pointer = Solid("ruler", Order.MARKINGS), Solid("pointer", Order.OVER)
        self.solids = (self._section, self._hatching, self._ruler, self._pointer)

    def design(self) -> Hashable:
        return self.staging.size, self.staging.has_soil

    @property
    def _tick(self) -> float:
        return min((step for step in (1, 2, 5, 10, 20, 50) if step >= self.staging.size / 18), default=100)

    def build(self) -> None:
        staging, theme = self.staging, self.staging.theme
        deep = staging.section_depth
        soil = deep * (_SOIL_SHARE if staging.has_soil else 1)
        # In stretches, since one triangle from horizon to horizon would lose its depth to rounding.
        outward = np.geomspace(staging.size, _FAR, 12)
        along = np.outer([*-outward[::-1], *outward], (1, 0, 0))
        layers = [
            mesh.sheet([along + np.array([0, 0, z]) for z in levels], colour)
            for levels, colour in (((-soil, 0), theme.soil), ((-deep, -soil), theme.rock))
        ]
        self._section.load(mesh.join(layers).without_edges())
        lines = self._hatch(soil, deep)
        # Soil shears most near the rock, like the first mode of the layer.
        weights = np.cos(np.pi / 2 * np.clip(-lines.points[:, 2] / soil, 0, 1))
        self._hatching.load(lines, skin=Skin(np.tile([0, 1], (len(weights), 1)), weights))
        tick, long = self._tick, staging.size * 0.017
        marks: list[list[tuple[float, float, float]]] = [
            [
                (x * tick / 10, 0, 0),
                (x * tick / 10, 0, -long * (1 if x % 10 == 0 else 0.65 if x % 5 == 0 else 0.35)),
            ]
            for x in range(-20, 21)
        ]
        marks.append([(-2 * tick, 0, 0), (2 * tick, 0, 0)])
        self._ruler.load(mesh.segments(marks, theme.ink))
        corners = np.array([[(0, 0, 0), (0.55, 0, 1.3), (-0.55, 0, 1.3)]]) * long
        self._pointer.load(mesh.faces(corners, mix(theme.ground, theme.ink, 0.3)).unlit().without_edges())

    def _hatch(self, soil: float, deep: float) -> Mesh:
        theme, size = self.staging.theme, self.staging.size
        pale, spacing = mix(theme.soil, theme.ground, 0.55), size / 30
        places = np.arange(-260, 261)[:, None, None] * (spacing, 0, 0)
        parts = [mesh.segments([[(-300 * spacing, 0, z), (300 * spacing, 0, z)] for z in (0, -soil)], theme.ground)]
        if not self.staging.has_soil:
            return mesh.join([mesh.segments(places + np.array([(0, 0, 0), (-soil, 0, -soil)]), pale), *parts])
        levels = np.linspace(0, -soil, 7)
        uprights = np.stack([np.outer(ends, (0, 0, 1)) for ends in (levels[:-1], levels[1:])], axis=1)
        rock = np.array([(0, 0, -soil), (soil - deep, 0, -deep)])
        hatch = [
            mesh.segments(places[::2, None] + uprights, pale),
            mesh.segments(places + rock, mix(theme.rock, theme.muted, 0.6)),
        ]
        return mesh.join([*hatch, *parts])

    def _ruler_place(self, pose: Pose) -> tuple[Floats, Floats]:
        """Under the section in the side view; in 3D it lies on the ground in front of the building."""
        staging = self.staging
        share = 0.0 if staging.has_soil else ease(pose.depth)
        place = np.array(
            [0, -staging.yard_depth + share * 1.1, -staging.section_depth * (1 - share) + share * pose.ground[2]]
        )
        return place, mesh.rotation(0, -90 * share)

    def show(self, pose: Pose) -> None:
        staging, depth = self.staging, pose.depth
        front = front_edge(staging, depth)
        visible = front > -_FAR
        # In 3D the rock goes down for ever, so that the land has no floating edge.
        points = self._section.mesh.points.copy()
        points[len(points) // 2 : -len(points) // 4, 2] -= 30 * staging.size * depth**2
        self._section.reshape(points)
        self._section.show(depth, (0, front, pose.ground[2]), visible=visible)
        self._hatching.bend(np.array([pose.instant.rock - pose.ground, (0, 0, 0)]) * (1, 0, 0))
        self._hatching.show(depth, (pose.ground[0], front, pose.ground[2]), visible=visible)
        place, turn = self._ruler_place(pose)
        shown = (
            staging.view.layers.grid
            and not staging.view.mode_shape
            and staging.camera_at(depth) not in ("follow", "rubble")
        )
        self._ruler.show(depth, place, turn, visible=shown)
        self._pointer.show(
            depth, place + pose.instant.rock * (1, 0, 0), turn, visible=shown and not (staging.is_near(1) and depth > 0)
        )

    def labels(self, pose: Pose) -> list[Label]:
        staging, theme = self.staging, self.staging.theme
        labels = []
        if self._pointer.visible:
            place, turn = self._ruler_place(pose)
            name = "rock" if staging.has_soil else "ground"
            moved, widest = (
                f"{name} {words.length(x, staging.ground_reach, signed=True)}"
                for x in (pose.instant.rock[0], staging.ground_reach)
            )
            labels.append(
                Label(
                    moved,
                    theme.ground,
                    place + turn @ (0, 0, -0.02 * staging.size),
                    ((0, -1), (1, -1)),
                    widest,
                )
            )
            end = place + turn @ (2 * self._tick, 0, -0.01 * staging.size)
            labels.append(Label(f"fixed ruler, {4 * self._tick:g} m", theme.muted, end, ((1, -0.6),)))
        if staging.has_soil:
            soil = staging.trajectory.scenario.soil
            text = f"soft soil, {soil.thickness:g} m (not to scale)"
            labels.append(
                Label(text, theme.ground, np.array([0, -staging.yard_depth, -0.4 * staging.section_depth]), ((0, 0),))
            )
        return labels
