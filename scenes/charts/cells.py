"""A map's cells, the lines between its regions, and the key to its colours."""

import numpy as np

from physics.units import Floats
from scenes.charts.axis import Axis
from scenes.charts.chart import Cells, Scale
from scenes.charts.painter import Painter
from scenes.text.lettering import width_of
from scenes.theme import Theme, mix, rgb

RUINED = "#4a4f57"  # in either theme: it is in neither ramp
_STEPS_IN_THE_BAR = 64


def shares_of(scale: Scale, values: Floats) -> Floats:
    """From 0 at the scale's low end to 1 at its high one."""
    return Axis(scale, 0, 1).pixels(values).clip(0, 1)


def _colours(scale: Scale, shares: Floats, theme: Theme) -> Floats:
    return theme.either_way(shares) if scale.low < 0 else theme.severity(shares)


def cell_colours(cells: Cells, theme: Theme) -> Floats:
    """(rows, columns, 3)."""
    colours = _colours(cells.scale, shares_of(cells.scale, np.nan_to_num(cells.values)), theme)
    colours[np.isnan(cells.values)] = mix(theme.rule, theme.muted, 0.3)
    colours[cells.lost] = rgb(RUINED)
    colours[cells.regions < 0] = rgb(theme.paper)
    return mix(colours, theme.paper, 0.45 * cells.guessed[..., None])


def borders(regions: np.ndarray, corners: Floats) -> Floats:
    """The sides that part two regions, as one line with NaN between its pieces."""
    rows, columns = np.nonzero(regions[:, 1:] != regions[:, :-1])
    upright = np.stack([corners[rows, columns + 1], corners[rows + 1, columns + 1]], axis=1)
    rows, columns = np.nonzero(regions[1:] != regions[:-1])
    level = np.stack([corners[rows + 1, columns], corners[rows + 1, columns + 1]], axis=1)
    return _broken(np.vstack([upright, level]))


def strike_out(painter: Painter, collapsed: Floats, corners: Floats) -> None:
    """One stroke through a cell where some runs collapsed, and a cross where half or more did."""
    strokes = []
    for struck, start in ((collapsed > 0, 0), (collapsed >= 0.5, 1)):
        rows, columns = np.nonzero(struck)
        ends = np.stack([corners[rows, columns + start], corners[rows + 1, columns + 1 - start]], axis=1)
        strokes.append(0.4 * ends + 0.6 * ends.mean(axis=1, keepdims=True))
    if len(lines := _broken(np.vstack(strokes))):
        painter.line(lines, "outline", 1.3)
        painter.line(lines, "lamp", 0.6)


def _broken(pieces: Floats) -> Floats:
    return np.pad(pieces, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).reshape(-1, 2)


def draw_cells(painter: Painter, cells: Cells, x: Axis, y: Axis) -> None:
    corners = np.stack(np.meshgrid(x.pixels(cells.x), y.pixels(cells.y)), axis=-1)
    painter.tiles(corners, cell_colours(cells, painter.theme))
    strike_out(painter, cells.collapsed, corners)
    if len(lines := borders(cells.regions, corners)):
        painter.line(lines, "outline", 0.9)


class ColourBar:
    def __init__(self, scale: Scale, beside: Axis, right: float, size: int) -> None:
        self._axis, self._size, self._right = Axis(scale, beside.start, beside.end), size, right
        self._ticks = self._axis.ticks(2.2 * size)
        widest = max((width_of(text, size) for _, text in self._ticks), default=0)
        self._sides = right - 1.7 * size - widest - np.array([0.9 * size, 0])
        self.left = self._sides[0] - 0.8 * size

    def draw(self, painter: Painter) -> None:
        axis, size = self._axis, self._size
        corners = np.stack(np.meshgrid(self._sides, np.linspace(axis.start, axis.end, _STEPS_IN_THE_BAR + 1)), -1)
        painter.tiles(corners, _colours(axis.scale, np.linspace(0, 1, _STEPS_IN_THE_BAR)[:, None], painter.theme))
        for y, text in self._ticks:
            painter.hairline((self._sides[1], y), (self._sides[1] + 0.2 * size, y), "muted")
            painter.text(self._sides[1] + 0.35 * size, y, text, size, "muted")
        middle = (axis.start + axis.end) / 2
        painter.text(self._right - 0.4 * size, middle, axis.titles[0], size, "muted", align=0.5, upright=True)
