"""The building: slabs on beams and columns, a back wall with windows, and a little furniture for scale."""

from collections.abc import Hashable
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

import numpy as np
from PIL import Image

from physics.units import Floats
from scenes.builders.bending import BEAM, SLAB, column_levels, s_curve, storey_of
from scenes.builders.builder import Builder
from scenes.geometry import mesh
from scenes.geometry.mesh import Mesh
from scenes.solid import Solid, lit
from scenes.text.lettering import line_height, rounded, small_size, width_of, write
from scenes.theme import Theme, mix, rgb
from scenes.viewing import HALF, Pose, Viewing

COLUMN = 0.3  # m wide
EDGE = HALF - 0.12  # the columns' outer faces
_WALL = EDGE - 0.14
_FACING = (0, -1, 0)
_FURNISHED_STOREYS = 12
_INDOORS = 0.86  # of daylight


def floor_colour(viewing: Viewing, floor: int) -> Floats:
    """As lit in the 3D view."""
    if floor == 0:
        return rgb(viewing.theme.paving)
    colour = rgb(viewing.theme.concrete) * (1 if floor == len(viewing.elevations) - 1 else _INDOORS)
    return lit(colour[None], np.array([[0.0, 0, 1]]), 1)[0]


class BuildingBuilder(Builder):
    def __init__(self) -> None:
        self.frame, self.storeys = Solid("floors"), Solid("columns and walls")
        self._fittings = Solid("windows and furniture", line_weight=0.7)
        self.solids = (self.frame, self.storeys, self._fittings)

    def design(self) -> Hashable:
        return tuple(self.viewing.elevations)

    def load(self, viewing: Viewing) -> None:
        super().load(viewing)
        trajectory, floors = viewing.trajectory, viewing.trajectory.structure.floors
        ductilities, colouring = trajectory.summary.storey_ductilities, viewing.view.colouring
        self._damage: Floats | None = None
        self._scale: tuple[str, str, str] | None = None
        if colouring == "plain" or viewing.view.mode_shape:
            return
        if colouring == "damage" and ductilities:
            self._worst = max(2.0, float(np.ceil(max(ductilities))))
            drifts = (
                np.abs(trajectory.sway.link_drift(level)).max(axis=1) for level in range(floors.start, floors.stop)
            )
            self._damage = (
                np.array([np.maximum.accumulate(drift) for drift in drifts])
                / trajectory.structure.yield_drifts[floors, None]
            )
            self._scale = ("Ductility so far", "elastic", f"{self._worst:g}")
        else:
            self._worst = max(
                float(np.max(trajectory.summary.peak_storey_drifts_m / trajectory.structure.heights)), 1e-9
            )
            self._scale = ("Storey drift", "0", f"{100 * self._worst:.2g}%")

    def build(self) -> None:
        viewing, theme = self.viewing, self.viewing.theme
        elevations, count = viewing.elevations, len(viewing.elevations) - 1
        slabs, columns, walls, fittings = [], [], [], []
        for storey, (foot, head) in enumerate(pairwise(elevations)):
            slabs.append(_floor(theme, storey == count - 1).moved((0, 0, head)))
            height = round(head - foot, 6)
            posts, wall = _storey(theme, height, count)
            columns.append(posts.moved((0, 0, foot)))
            walls.append(wall.moved((0, 0, foot)))
            fittings.append(_fittings(theme, height, count, min(storey, 1 + (storey + 1) % 2)).moved((0, 0, foot)))
        structure = mesh.join(columns + walls)
        # The smallest storeys of a tower would be all outline.
        outline = theme.outline if count <= 16 else mix(theme.outline, theme.frame, 0.6)
        for solid, shape, pen in (
            (self.frame, mesh.join(slabs), outline),
            (self.storeys, structure, outline),
            (self._fittings, mesh.join(fittings), mix(theme.wall, theme.muted, 0.55)),
        ):
            solid.load(shape.widened(viewing.widening), outline=pen, skin=s_curve(viewing, shape))
        self._storey_of_point = storey_of(viewing, structure.points[:, 2] + 0.01)
        is_column = np.arange(len(structure.points)) < sum(len(part.points) for part in columns)
        self._tint_share = np.where(is_column, 1.0, 0.55)[:, None]

    def show(self, pose: Pose) -> None:
        for solid in self.solids:
            solid.bend(pose.joints)
            solid.show(pose.perspective, pose.ground, colours=self._tinted(pose) if solid is self.storeys else None)

    def _tinted(self, pose: Pose) -> Floats | None:
        if self._scale is None:
            return None
        trajectory = self.viewing.trajectory
        if self._damage is not None:
            ductility = self._damage[:, round(pose.instant.time / trajectory.ground.dt)]
            severity = np.where(ductility > 1, 0.25 + 0.75 * (ductility - 1) / (self._worst - 1), 0)
        else:
            links = np.diff(pose.instant.drifts, axis=0, prepend=0)[trajectory.structure.floors]
            severity = np.hypot(*links.T) / trajectory.structure.heights / self._worst
        return mix(
            self.storeys.mesh.colours,
            self.viewing.theme.severity(severity)[self._storey_of_point],
            self._tint_share,
        )

    def legend(self, em: int) -> Image.Image | None:
        return _legend(self.viewing.theme, small_size(em), *self._scale) if self._scale else None


@lru_cache(maxsize=8)
def _floor(theme: Theme, is_roof: bool) -> Mesh:
    """Its top is at height 0."""
    whole, under = (-HALF, HALF), (-BEAM, -SLAB)
    slab = mesh.box(whole, whole, (-SLAB, 0), theme.concrete)
    if not is_roof:
        slab = replace(slab, colours=slab.colours * np.where(slab.normals[:, 2:] > 0, _INDOORS, 1))
    inner = EDGE - COLUMN
    beams = [mesh.box((-EDGE, EDGE), (side * inner, side * EDGE), under, theme.frame) for side in (-1, 1)]
    beams += [
        mesh.box((side * inner, side * EDGE), (-inner, inner), under, theme.frame).without_edges() for side in (-1, 1)
    ]
    return mesh.join([slab, *beams])


@lru_cache(maxsize=16)
def _storey(theme: Theme, height: float, storeys: int) -> tuple[Mesh, Mesh]:
    """Its four columns, and its back wall."""
    levels = column_levels(0, height, storeys)
    spans = ((-EDGE, COLUMN - EDGE), (EDGE - COLUMN, EDGE))
    columns = mesh.join(mesh.post(x, y, levels, theme.frame) for x in spans for y in spans)
    # Less daylight reaches the top of the wall.
    daylight = np.linspace(1, 0.93, len(levels))[:, None, None] * rgb(theme.wall)
    wall = mesh.upright((COLUMN - EDGE, _WALL), (EDGE - COLUMN, _WALL), levels, daylight, _FACING)
    return columns, wall.without_edges()


@lru_cache(maxsize=32)
def _fittings(theme: Theme, height: float, storeys: int, variant: int) -> Mesh:
    """Variant 0 is the entrance, and 1 and 2 are offices."""
    levels = column_levels(0, height, storeys)

    def panel(left: float, right: float, low: float, high: float, colour: str) -> Mesh:
        high = min(high, levels[-1] - 0.1)
        rows = np.array([low, *levels[(levels > low) & (levels < high)], high])
        sides = (-0.03,) if storeys > 30 else (-0.03, 0.03)
        return mesh.join(
            mesh.upright((left, _WALL + side), (right, _WALL + side), rows, colour, _FACING).unlit() for side in sides
        )

    sill = min(1.0, 0.3 * height)
    parts = [panel(x, x + 1.15, sill, 2.5, theme.glass) for x in (-2.1, -0.575, 0.95)[: 3 if variant else 2]]
    if not variant:
        parts.append(panel(1.05, 2.0, 0, 2.1, theme.wood))
    if storeys <= _FURNISHED_STOREYS and height > 2:
        parts.append(_desk(theme).moved((1.2 if variant == 1 else -1.45, 1.9, 0)))
        if variant:
            x = -2.2 if variant == 1 else 1.6
            parts.append(mesh.box((x, x + 0.6), (2.0, 2.5), (0, 0.9), mix(theme.wall, theme.muted, 0.35)))
    return mesh.join(parts)


def _desk(theme: Theme) -> Mesh:
    metal = mix(theme.wall, theme.muted, 0.7)
    parts = [mesh.box((-0.7, 0.7), (-0.35, 0.35), (0.69, 0.74), theme.wood)]
    parts += [mesh.box((x, x + 0.05), (y, y + 0.05), (0, 0.69), metal) for x in (-0.66, 0.61) for y in (-0.32, 0.27)]
    parts += [
        mesh.box((-0.25, 0.25), (0.1, 0.14), (0.82, 1.12), metal),
        mesh.box((-0.04, 0.04), (0.14, 0.18), (0.74, 0.9), metal),
    ]
    return mesh.join(parts)


@lru_cache(maxsize=4)
def _legend(theme: Theme, em: int, title: str, low: str, high: str) -> Image.Image:
    padding, line = round(0.5 * em), line_height(em)
    width = max(width_of(title, em), 7 * em)
    image = rounded(width + 2 * padding, 2 * line + em, round(0.35 * em), theme.paper + "dc").copy()
    bar = (theme.severity(np.linspace(0, 1, width)) * 255).astype(np.uint8)
    image.paste(Image.fromarray(np.tile(bar, (round(0.7 * em), 1, 1))), (padding, line + round(0.15 * em)))
    write(image, padding, 0, title, em, theme.ink)
    write(image, padding, line + em, low, em, theme.muted)
    write(image, padding + width - width_of(high, em), line + em, high, em, theme.muted)
    return image
