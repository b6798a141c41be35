"""A fallen slab that lies at exactly the given slope on a heap of broken pieces."""

from collections.abc import Hashable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from physics.rubble.parameters import SLOPE_HALF_WIDTH, SLOPE_LENGTH
from physics.units import Floats
from scenes.builders.builder import Builder
from scenes.geometry import mesh
from scenes.geometry.mesh import Mesh
from scenes.overlays.stickers import Label
from scenes.solid import Order, Solid
from scenes.text import words
from scenes.theme import Theme, mix, rgb
from scenes.viewing import Pose, Viewing

_PIECES = 130
_THICKNESS = 0.17  # m, of the slab
_SPREAD = 1.15  # m that the heap reaches past the slab's sides and its top


class SlabBuilder(Builder):
    def __init__(self) -> None:
        self.pile = Solid("rubble", line_weight=0.7)
        self._angles = Solid("slope and limit", Order.OUTLINE, line_weight=1.4)
        self.solids = (self.pile, self._angles)
        self._piled_for: object = None

    def load(self, viewing: Viewing) -> None:
        self.viewing, self.in_closeup = viewing, viewing.on_slope
        if viewing.shows_slab:
            super().load(viewing)

    def design(self) -> Hashable:
        return self.viewing.trajectory.climb, self.viewing.ramp_scale

    def build(self) -> None:
        theme, climb = self.viewing.theme, self.viewing.trajectory.climb
        scale = self.viewing.ramp_scale
        if self._piled_for != (theme, climb.slope_deg, scale):
            self._piled_for = (theme, climb.slope_deg, scale)
            pile = _pile(theme, climb.slope_deg)
            self.pile.load(replace(pile, points=scale * pile.points), outline=mix(theme.outline, theme.rubble, 0.25))
        arc = 1.0 * _direction(np.linspace(0, climb.slope_deg, 13))
        limit = mesh.dashed(
            (0, 0, 0), 0.92 * scale * SLOPE_LENGTH * _direction(climb.limit_deg), 0.16, self._verdict_colour
        )
        self._angles.load(mesh.join([limit, mesh.polyline(arc, theme.ink)]))

    @property
    def _verdict_colour(self) -> str:
        return self.viewing.theme.limit if self.viewing.trajectory.climb.possible else self.viewing.theme.danger

    def _foot(self, pose: Pose) -> Floats:
        return pose.ground + np.array([self.viewing.ramp_foot, 0, 0])

    def show(self, pose: Pose) -> None:
        shown, labelled = self.viewing.shows_slab, self.viewing.view.layers.labels
        self.pile.show(pose.perspective, self._foot(pose), visible=shown)
        # The angles stand at the slab's near edge, or in the side view in front of the whole heap.
        near = self.viewing.ramp_scale * np.array([0, -SLOPE_HALF_WIDTH - 0.1 - 3 * (1 - pose.perspective) ** 8, 0])
        self._angles.show(
            pose.perspective, self._foot(pose) + near, visible=shown and labelled and not self.viewing.on_slope
        )

    def labels(self, pose: Pose) -> list[Label]:
        if not self.viewing.shows_slab:
            return []
        viewing, climb = self.viewing, self.viewing.trajectory.climb
        foot = viewing.carried(pose) + np.array([viewing.ramp_foot, -viewing.ramp_scale * SLOPE_HALF_WIDTH, 0])
        if (
            len(viewing.elevations) > 2 and not viewing.on_slope
        ):  # the heap is small in the picture, and would vanish under its labels
            beside = viewing.carried(pose) + np.array([viewing.ramp_top[0] + viewing.ramp_scale * _SPREAD + 0.3, 0, 0])
            text = f"{'can' if climb.possible else 'cannot'} climb {climb.slope_deg:g}°"
            return [Label(text, self._verdict_colour, beside, ((1, 1.2), (1, -1)))]
        clear = foot + 0.92 * viewing.ramp_scale * SLOPE_LENGTH * _direction(max(climb.limit_deg, climb.slope_deg))
        clear[2] = min(clear[2], max(viewing.ramp_top[2] + 0.5, 2.2)) + 0.15
        limit = f"{'can' if climb.possible else 'cannot'} climb: limit {words.climb_limit(climb)}"
        return [
            *[Label(limit, self._verdict_colour, clear, ((0.15, 1), (0.8, 1), (1, 0), (1, -1)))]
            * (not viewing.on_slope),
            Label(
                f"slope {climb.slope_deg:g}°",
                viewing.theme.ink,
                foot + np.array([0.9, -_SPREAD * pose.perspective, 0]),
                ((0.2, -1), (1, -1), (1, 1)),
            ),
        ]


def _direction(degrees: Floats | float) -> Floats:
    angle = np.radians(degrees)
    return np.stack([np.cos(angle), 0 * angle, np.sin(angle)], axis=-1)


def _pile(theme: Theme, slope: float) -> Mesh:
    """The slab's top face starts at the origin and rises along x."""
    reach, _, height = SLOPE_LENGTH * _direction(slope)

    def heap(x: Floats, y: Floats) -> Floats:
        """The heap's height: under the slab, and falling away beside and behind it."""
        under = np.clip(x * height / reach, 0, height) - _THICKNESS * SLOPE_LENGTH / reach
        away = np.hypot(np.maximum(np.abs(y) - 0.7, 0), np.maximum(x - reach + 0.2, 0)) / (_SPREAD + 0.2)
        return np.maximum(np.maximum(under, 0.12 * (x > 0.5)) * (1 - away), 0)

    x, y = np.meshgrid(np.linspace(0.1, reach + _SPREAD, 15), np.linspace(-0.9 - _SPREAD, 0.9 + _SPREAD, 11))
    grid = np.stack([x, y, np.minimum(heap(x, y) - 0.1, x * height / reach - 0.2).clip(0)], axis=-1)
    quads = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=2).reshape(-1, 4, 3)
    core = mesh.faces(quads[quads[:, :, 2].max(axis=1) > 0], rgb(theme.rubble) * 0.66).without_edges()

    pieces, places, owners = _pieces(theme)
    px, py = 0.45 + places[:, 0] * (reach + _SPREAD - 0.5), places[:, 1] * (0.8 + _SPREAD)
    points = pieces.points + np.column_stack([px, py, heap(px, py) * places[:, 2] + 0.03])[owners]
    # No piece pokes through the slab or hides its edge.
    ceiling = np.clip(points[:, 0] * height / reach, 0, height + 0.1) - _THICKNESS * (points[:, 0] < reach)
    points[:, 2] = np.minimum(points[:, 2], np.where(points[:, 0] < reach, ceiling, np.maximum(ceiling, 0.35))).clip(0)
    return mesh.join([core, replace(pieces, points=points), _slab(theme, slope)])


def _slab(theme: Theme, slope: float) -> Mesh:
    w, far = SLOPE_HALF_WIDTH, SLOPE_LENGTH
    outline = np.array(
        [(0, -w), (far - 0.25, -w), (far, -0.45), (far - 0.04, 0.3), (far - 0.45, w), (0.25, w), (0, 0.5)]
    )
    top = np.column_stack([outline, np.zeros(len(outline))])
    bars = [
        mesh.cylinder((far - 0.4, y, -0.09), (far + 0.3, 1.1 * y, -0.09 - 0.1 * y), 0.014, theme.brick, sides=4)
        for y in (-0.6, -0.2, 0.2, 0.6)
    ]
    slab = mesh.join([mesh.prism(top - (0, 0, _THICKNESS), top, theme.concrete), *bars]).turned(
        mesh.rotation(1, -slope)
    )
    return replace(slab, points=np.maximum(np.add(slab.points, (0, 0, 0.002)), (-np.inf, -np.inf, 0)))


@lru_cache(maxsize=2)
def _pieces(theme: Theme) -> tuple[Mesh, Floats, np.ndarray]:
    """Broken slabs, blocks and bricks about the origin; each one's place in the heap; and each point's piece."""
    random = np.random.RandomState(7)
    pieces = []
    for index in range(_PIECES):
        is_slab, is_brick = index % 4 == 0, index % 7 == 3
        size = random.uniform(0.3, 0.5) if is_slab else random.uniform(0.12, 0.18 if is_brick else 0.3)
        sides = 5 if is_slab else 4
        angles = 2 * np.pi * (np.arange(sides) + random.uniform(-0.2, 0.2, sides)) / sides
        ring = size * np.column_stack([np.cos(angles), 0.75 * np.sin(angles), np.zeros(sides)])
        half = np.array([0, 0, 0.06 if is_slab else 0.42 * size])
        colour = rgb(theme.brick if is_brick else theme.rubble) * random.uniform(0.85, 1.1)
        turn = mesh.rotation(0, random.uniform(-35, 35)) @ mesh.rotation(1, random.uniform(-35, 35))
        pieces.append(
            mesh.prism(ring - half, 0.88 * ring + half, colour).turned(turn @ mesh.rotation(2, random.uniform(0, 360)))
        )
    # Golden-ratio steps spread them evenly; most lie on the flanks, where the slab does not hide them.
    order = np.arange(_PIECES)
    across = 2 * (order * 0.618034 % 1) - 1
    places = np.column_stack(
        [
            ((order + 0.5) / _PIECES) ** 0.75,
            np.sign(across) * np.abs(across) ** 0.8,
            random.uniform(0.85, 1, _PIECES),
        ]
    )
    return mesh.join(pieces), places, np.repeat(order, [len(piece.points) for piece in pieces])
