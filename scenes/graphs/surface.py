"""A map as a surface, whose height is its value. It is drawn from the back to the front, with no renderer."""

import numpy as np

from physics.units import Floats
from scenes.graphs.cells import borders, cell_colours, shares_of
from scenes.graphs.chart import Chart, Dot, Note
from scenes.graphs.pen import Pen
from scenes.graphs.ruler import Ruler
from scenes.lettering import Rectangle, overlap, shortened, width_of
from scenes.shot import Shot

_HEIGHT = 0.6  # of its sides
_LAMP = np.array([-0.4, -0.45, 0.8])


def _with_midpoints(values: Floats) -> Floats:
    """Along the first axis."""
    return np.insert(values, range(1, len(values)), (values[1:] + values[:-1]) / 2, axis=0)


def clearest_angles(chart: Chart) -> tuple[float, float]:
    """The azimuth and elevation that look from its lowest corner, so that the least is hidden."""
    assert chart.cells
    values = np.nan_to_num(chart.cells.values)
    along_x, along_y = (np.linspace(-1, 1, values.shape[1 - axis]) @ values.mean(axis=axis) for axis in (0, 1))
    return (152.0 if along_y < 0 else 28.0) * (1 if along_x < 0 else -1), 34.0


class Surface:
    """It passes through each cell's value at the cell's middle, and is made of the quarters of the cells."""

    def __init__(self, chart: Chart, box: Rectangle, em: int, azimuth: float, elevation: float) -> None:
        assert chart.cells
        self._chart, self._cells, self._box, self._em = chart, chart.cells, box, em
        self._small = max(9, round(0.88 * em))
        self._rulers = [Ruler(chart.x, 0, 1), Ruler(chart.plots[0].y, 0, 1), Ruler(self._cells.scale, 0, _HEIGHT)]
        self._axes = Shot((0, 0, 0), 1, azimuth, elevation).axes
        # One scale for every azimuth, so that it does not breathe while it turns.
        room = np.subtract(box[2:], box[:2]) - np.array([6.5, 7]) * self._small
        span = np.sqrt(2) * np.array([1, self._axes[2, 2]]) + (0, _HEIGHT * self._axes[1, 2])
        self._scale, self._middle = max((room / span).min(), 1), np.add(box[:2], box[2:]) / 2 + (self._small, 0)

        cells = self._cells
        self._heights = _HEIGHT * shares_of(cells.scale, np.nan_to_num(cells.values))
        edges = [ruler.pixels(values) for ruler, values in zip(self._rulers, (cells.x, cells.y), strict=False)]
        self._middles = [(own[1:] + own[:-1]) / 2 for own in edges]
        heights = _with_midpoints(_with_midpoints(self._heights).T).T
        points = np.stack([*np.meshgrid(*map(_with_midpoints, self._middles)), heights], axis=-1)
        quarters = [np.arange(1, 2 * count - 1) // 2 for count in cells.values.shape]
        back_to_front = tuple(slice(None, None, 1 if self._axes[2, axis] > 0 else -1) for axis in (1, 0))
        self._points = points[back_to_front]
        self._owners = np.ix_(*(own[order] for own, order in zip(quarters, back_to_front, strict=True)))

    def pixels(self, points: Floats) -> Floats:
        return self._middle + self._scale * (np.subtract(points, (0.5, 0.5, _HEIGHT / 2)) @ self._axes[:2].T)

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

    def draw(self, pen: Pen) -> None:
        left, _, right, top = self._box
        pen.plate(self._box, "paper")
        title = shortened(self._chart.title, round(right - left - self._em), self._em, bold=True)
        pen.text(left + 0.6 * self._em, top - 1.15 * self._em, title, self._em, "ink", bold=True)
        self._draw_frame(pen)
        points, corners = self._points, self.pixels(self._points)
        normals = np.cross(points[1:, 1:] - points[:-1, :-1], points[1:, :-1] - points[:-1, 1:])
        normals *= np.sign(normals[..., 2:]) / np.linalg.norm(normals, axis=-1, keepdims=True)
        colours = cell_colours(self._cells, pen.theme)[self._owners] * (0.8 + 0.2 * normals @ _LAMP)[..., None]
        regions = self._cells.regions[self._owners]
        for row in range(len(colours)):
            pen.tiles(corners[row : row + 2], colours[row : row + 1])
            behind = max(row - 1, 0)
            if len(lines := borders(regions[behind : row + 1], corners[behind : row + 2])):
                pen.line(lines, "outline", 0.7)
        self._draw_marks(pen)

    def _draw_frame(self, pen: Pen) -> None:
        """The floor's grid, with its scales on the two nearest sides, and the heights on the two far walls."""
        small, near = self._small, (self._axes[2, :2] > 0).astype(float)
        for axis, ruler in enumerate(self._rulers[:2]):
            along, across = np.eye(3)[axis], np.eye(3)[1 - axis]
            side, start, end = near[1 - axis] * across, *self.pixels(np.array([0 * along, along]))
            outward = (2 * near[1 - axis] - 1) * self._axes[:2, 1 - axis]
            outward /= max(np.hypot(*outward), 1e-9)
            ticks = ruler.ticks(3 * small / max(np.hypot(*(end - start)), 1))
            for share, text in ticks:
                pen.line(self.pixels(np.array([share * along, share * along + across])), "rule", 0.4)
                x, y = self.pixels(share * along + side) + outward * (0.6 * small, 0.9 * small)
                pen.text(x, y, text, small, "muted", align=(1 - outward[0]) / 2)
            pen.line(self.pixels(np.array([side, side + along])), "muted", 0.4)
            x, y = self.pixels(side + along / 2) + outward * (2.6 * small, 2.6 * small)
            self._write_inside(pen, x, y, ruler.titles[0], (1 - outward[0]) / 2)
        wall = np.array([(near[0], 1 - near[1], 0), (*(1 - near), 0), (1 - near[0], near[1], 0)])
        wall = wall[np.argsort(wall @ self._axes[0])]
        ruler, up = self._rulers[2], np.array([0, 0, 1])
        for height, text in ruler.ticks(1.6 * small / max(self._scale * self._axes[1, 2], 1)):
            line = self.pixels(wall + height * up)
            pen.line(line, "rule", 0.4)
            pen.text(line[0, 0] - 0.4 * small, line[0, 1], text, small, "muted", align=1)
        foot, top = self.pixels(np.array([wall[0], wall[0] + _HEIGHT * up]))
        pen.line([foot, top], "muted", 0.4)
        self._write_inside(pen, top[0], top[1] + 1.3 * small, ruler.titles[-1 if ruler.unit[0] else 0], 1)

    def _write_inside(self, pen: Pen, x: float, y: float, text: str, align: float) -> None:
        width = width_of(text, self._small)
        left = min(max(x - align * width, self._box[0] + 2), self._box[2] - width - 2)
        pen.text(left, y, text, self._small, "muted")

    def _draw_marks(self, pen: Pen) -> None:
        taken: list[Rectangle] = []
        for mark in self._chart.plots[0].marks:
            if not isinstance(mark, Dot | Note):
                continue
            shares = (ruler.pixels(value) for ruler, value in zip(self._rulers, (mark.x, mark.y), strict=False))
            column, row = (int(np.abs(own - share).argmin()) for own, share in zip(self._middles, shares, strict=True))
            (x, y), half = self.place_of(row, column), width_of(mark.label, self._small) / 2 + 2
            room = (x - half, y - 0.6 * self._small, x + half, y + 0.6 * self._small)
            if isinstance(mark, Dot):
                pen.dot(x, y, mark.colour)
            elif self.cell_at(x, y) == (row, column) and not any(overlap(room, other) for other in taken):
                taken.append(room)
                pen.plate(room, "paper", 0.85)
                pen.text(x, y, mark.label, self._small, mark.colour, align=0.5)
