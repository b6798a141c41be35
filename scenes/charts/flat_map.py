"""A map by itself, which answers a pointer as a surface does."""

import numpy as np

from physics.units import Floats
from scenes.charts.chart import Chart
from scenes.charts.painter import Painter
from scenes.charts.panel import Panel
from scenes.text.lettering import Rectangle


class FlatMap:
    def __init__(self, chart: Chart, box: Rectangle, em: int) -> None:
        assert chart.cells
        self._panel = Panel(chart, box, em)
        (field,) = self._panel.fields
        self._x, self._y = field.x.pixels(chart.cells.x), field.y.pixels(chart.cells.y)

    def place_of(self, row: int, column: int) -> Floats:
        return np.array([self._x[column : column + 2].mean(), self._y[row : row + 2].mean()])

    def cell_at(self, x: float, y: float) -> tuple[int, int] | None:
        if not (self._x[0] < x < self._x[-1] and self._y[0] < y < self._y[-1]):
            return None
        return int(np.searchsorted(self._y, y)) - 1, int(np.searchsorted(self._x, x)) - 1

    def draw(self, painter: Painter) -> None:
        painter.plate(self._panel.box, "paper")
        self._panel.draw_axes(painter)
        self._panel.draw_marks(painter)
