"""A map as a surface, whose height is its value. It is drawn from the back to the front, with no renderer."""

import numpy as np

from physics.units import Floats
from scenes.charts.axis import Axis
from scenes.charts.cells import borders, cell_colours, shares_of
from scenes.charts.chart import Cells, Chart, Dot, Note
from scenes.charts.painter import Painter
from scenes.geometry.shot import Shot
from scenes.text.lettering import Rectangle, overlap, shortened, width_of

_HEIGHT = 0.6  # of its sides
_PLATEAU = 1.08
_LAMP = np.array([-0.4, -0.45, 0.8])


def _with_midpoints(values: Floats) -> Floats:
    """Along the first axis."""
    return np.insert(values, range(1, len(values)), (values[1:] + values[:-1]) / 2, axis=0)


def _levels(cells: Cells) -> Floats:
    """From 0 to 1. A collapse is a plateau above every value, and not a pit."""
    return np.where(cells.lost, _PLATEAU, shares_of(cells.scale, np.nan_to_num(cells.values)))


def clearest_angles(chart: Chart) -> tuple[float, float]:
    """The azimuth and elevation that look from its lowest corner, so that the least is hidden."""
    assert chart.cells
    values = _levels(chart.cells)
    along_x, along_y = (np.linspace(-1, 1, values.shape[1 - axis]) @ values.mean(axis=axis) for axis in (0, 1))
    return (152.0 if along_y < 0 else 28.0) * (1 if along_x < 0 else -1), 34.0


class Surface:
    """It passes through each cell's value at the cell's middle, and is made of the quarters of the cells."""

    def __init__(self, chart: Chart, box: Rectangle, em: int, azimuth: float, elevation: float) -> None:
        assert chart.cells
        self._chart, self._cells, self._box, self._em = chart, chart.cells, box, em
        self._small = max(9, round(0.88 * em))
        self._axes = [Axis(chart.x, 0, 1), Axis(chart.plots[0].y, 0, 1), Axis(self._cells.scale, 0, _HEIGHT)]
        self._camera = Shot((0, 0, 0), 1, azimuth, elevation).axes
        # One scale for every azimuth, so that it does not breathe while it turns.
        room = np.subtract(box[2:], box[:2]) - np.array([6.5, 7]) * self._small
        span = np.sqrt(2) * np.array([1, self._camera[2, 2]]) + (0, _HEIGHT * self._camera[1, 2])
        self._scale, self._middle = max((room / span).min(), 1), np.add(box[:2], box[2:]) / 2 + (self._small, 0)

        cells = self._cells
        self._heights = _HEIGHT * _levels(cells)
        edges = [axis.pixels(values) for axis, values in zip(self._axes, (cells.x, cells.y), strict=False)]
        self._middles = [(own[1:] + own[:-1]) / 2 for own in edges]
        heights = _with_midpoints(_with_midpoints(self._heights).T).T
        points = np.stack([*np.meshgrid(*map(_with_midpoints, self._middles)), heights], axis=-1)
        quarters = [np.arange(1, 2 * count - 1) // 2 for count in cells.values.shape]
        back_to_front = tuple(slice(None, None, 1 if self._camera[2, axis] > 0 else -1) for axis in (1, 0))
        self._points = points[back_to_front]
        self._owners = np.ix_(*(own[order] for own, order in zip(quarters, back_to_front, strict=True)))

    def pixels(self, points: Floats) -> Floats:
        return self._middle + self._scale * (np.subtract(points, (0.5, 0.5, _HEIGHT / 2)) @ self._camera[:2].T)

    def place_of(self, row: int, column: int) -> Floats:
        return self.pixels(np.array([self._middles[0][column], self._middles[1][row], self._heights[row, column]]))

    def cell_at(self, x: float, y: float) -> tuple[int, int] | None:
        """The row and column of the nearest one under that pixel."""
        seen = self.pixels(self._points) - (x, y)
        ring = np.stack([seen[:-1, :-1], seen[:-1, 1:], seen[1:, 1:], seen[1:, :-1]])
        angles = np.angle(ring[..., 0] + 1j * ring[..., 1])
        winding = ((np.roll(angles, 1, axis=0) - angles + np.pi) % (2 * np.pi) - np.pi).sum(axis=0)
        rows, columns = np.nonzero(np.abs(winding) > np.pi)
        return (int(self._owners[0][rows[-1], 0]), int(self._owners[1][0, columns[-1]])) if len(rows) else None

    def draw(self, painter: Painter) -> None:
        left, _, right, top = self._box
        painter.plate(self._box, "paper")
        title = shortened(self._chart.title, round(right - left - self._em), self._em, bold=True)
        painter.text(left + 0.6 * self._em, top - 1.15 * self._em, title, self._em, "ink", bold=True)
        self._draw_frame(painter)
        points, corners = self._points, self.pixels(self._points)
        normals = np.cross(points[1:, 1:] - points[:-1, :-1], points[1:, :-1] - points[:-1, 1:])
        normals *= np.sign(normals[..., 2:]) / np.linalg.norm(normals, axis=-1, keepdims=True)
        colours = cell_colours(self._cells, painter.theme)[self._owners] * (0.8 + 0.2 * normals @ _LAMP)[..., None]
        regions = self._cells.regions[self._owners]
        for row in range(len(colours)):
            painter.tiles(corners[row : row + 2], colours[row : row + 1])
            behind = max(row - 1, 0)
            if len(lines := borders(regions[behind : row + 1], corners[behind : row + 2])):
                painter.line(lines, "outline", 0.7)
        self._draw_marks(painter)

    def _draw_frame(self, painter: Painter) -> None:
        """The floor's grid, with its scales on the two nearest sides, and the heights on the two far walls."""
        small, near = self._small, (self._camera[2, :2] > 0).astype(float)
        for index, axis in enumerate(self._axes[:2]):
            along, across = np.eye(3)[index], np.eye(3)[1 - index]
            side, start, end = near[1 - index] * across, *self.pixels(np.array([0 * along, along]))
            outward = (2 * near[1 - index] - 1) * self._camera[:2, 1 - index]
            outward /= max(np.hypot(*outward), 1e-9)
            ticks = axis.ticks(3 * small / max(np.hypot(*(end - start)), 1))
            for share, text in ticks:
                painter.line(self.pixels(np.array([share * along, share * along + across])), "rule", 0.4)
                x, y = self.pixels(share * along + side) + outward * (0.6 * small, 0.9 * small)
                painter.text(x, y, text, small, "muted", align=(1 - outward[0]) / 2)
            painter.line(self.pixels(np.array([side, side + along])), "muted", 0.4)
            x, y = self.pixels(side + along / 2) + outward * (2.6 * small, 2.6 * small)
            self._write_inside(painter, x, y, axis.titles[0], (1 - outward[0]) / 2)
        wall = np.array([(near[0], 1 - near[1], 0), (*(1 - near), 0), (1 - near[0], near[1], 0)])
        wall = wall[np.argsort(wall @ self._camera[0])]
        axis, up = self._axes[2], np.array([0, 0, 1])
        for height, text in axis.ticks(1.6 * small / max(self._scale * self._camera[1, 2], 1)):
            line = self.pixels(wall + height * up)
            painter.line(line, "rule", 0.4)
            painter.text(line[0, 0] - 0.4 * small, line[0, 1], text, small, "muted", align=1)
        foot, top = self.pixels(np.array([wall[0], wall[0] + _HEIGHT * up]))
        painter.line([foot, top], "muted", 0.4)
        self._write_inside(painter, top[0], top[1] + 1.3 * small, axis.titles[-1 if axis.unit[0] else 0], 1)

    def _write_inside(self, painter: Painter, x: float, y: float, text: str, align: float) -> None:
        width = width_of(text, self._small)
        left = min(max(x - align * width, self._box[0] + 2), self._box[2] - width - 2)
        painter.text(left, y, text, self._small, "muted")

    def _draw_marks(self, painter: Painter) -> None:
        taken: list[Rectangle] = []
        for mark in self._chart.plots[0].marks:
            if not isinstance(mark, Dot | Note):
                continue
            shares = (axis.pixels(value) for axis, value in zip(self._axes, (mark.x, mark.y), strict=False))
            column, row = (int(np.abs(own - share).argmin()) for own, share in zip(self._middles, shares, strict=True))
            (x, y), half = self.place_of(row, column), width_of(mark.label, self._small) / 2 + 2
            room = (x - half, y - 0.6 * self._small, x + half, y + 0.6 * self._small)
            if isinstance(mark, Dot):
                painter.dot(x, y, mark.colour)
            elif self.cell_at(x, y) == (row, column) and not any(overlap(room, other) for other in taken):
                taken.append(room)
                painter.plate(room, "paper", 0.85)
                painter.text(x, y, mark.label, self._small, mark.colour, align=0.5)
