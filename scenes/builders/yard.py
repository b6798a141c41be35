"""The paved yard under the building and the rubble, the fixed grid over it, and their shadows."""

from collections.abc import Hashable

import numpy as np

from scenes.builders.builder import Builder
from scenes.geometry import mesh
from scenes.shadows import Shadow
from scenes.solid import Order, Solid
from scenes.theme import mix
from scenes.viewing import Pose


class YardBuilder(Builder):
    def __init__(self, tall: list[Solid], low: list[Solid]) -> None:
        """`tall` things throw their shadows past the yard, and `low` ones do not."""
        self._paving, self._grid = (
            Solid("paving", Order.PAVING),
            Solid("grid", Order.MARKINGS, line_weight=0.6),
        )
        self.solids = (self._paving, self._grid)
        self._on_land = [Shadow(solid, Order.LAND_SHADOW) for solid in tall]
        self._on_paving = [Shadow(solid, Order.PAVING_SHADOW) for solid in (*tall, *low)]
        self.shadows = (*self._on_land, *self._on_paving)
        self.distant = (*self._on_land, *self._on_paving[len(tall) :])

    def design(self) -> Hashable:
        return self.viewing.yard.tobytes()

    def build(self) -> None:
        theme = self.viewing.theme
        (left, front), (right, back) = self._corners = self.viewing.yard
        corners = [[(left, front, 0), (right, front, 0), (right, back, 0), (left, back, 0)]]
        self._paving.load(mesh.faces(corners, theme.paving).unlit().without_edges())
        step = 1 if right < 16 else 5
        xs, ys = (step * np.arange(np.ceil(low / step), high / step) for low, high in self._corners.T)
        lines = [[(x, front, 0), (x, back, 0)] for x in xs] + [[(left, y, 0), (right, y, 0)] for y in ys]
        self._grid.load(mesh.segments(lines, mix(theme.paving, theme.muted, 0.3)))

    def show(self, pose: Pose) -> None:
        theme, perspective, level = self.viewing.theme, pose.perspective, pose.ground[2]
        self._paving.show(perspective, pose.ground, visible=perspective > 0)
        self._grid.show(perspective, (0, 0, level), visible=perspective > 0.15 and self.viewing.view.layers.grid)
        for shadow in self._on_land:
            shadow.show(perspective, mix(theme.paper, theme.land, perspective), level)
        for shadow in self._on_paving:
            shadow.show(perspective, theme.paving, level, self._corners + pose.ground[:2])
