"""Curves, bands and dots inside one pair of axes, with their labels set where there is room."""

from collections.abc import Sequence

import numpy as np

from physics.units import Floats
from scenes.charts.axis import Axis
from scenes.charts.cells import draw_cells
from scenes.charts.chart import Band, Cells, Curve, Dot, Mark, Note
from scenes.charts.painter import Painter
from scenes.text.lettering import Rectangle, overlap, shortened, width_of

_AROUND = np.array([(1, 1), (-1, 1), (1, -1), (-1, -1), (1.1, 0), (-1.1, 0), (0, 1.2), (0, -1.2)])
_ALONG_A_CURVE = (0.98, 0.85, 0.7, 0.55, 0.4, 0.25, 0.1, 0.02)
_STEPS_ASIDE = (0.2, 0.8, 1.5)  # text sizes
_CLEARANCE = 0.2  # text sizes: half a stroke, and half the way between two obstacles
_MOST_LETTERED, _MOST_OVER_CURVES = 0.36, 0.2  # of the axes' area; the same, for a label that would hide a curve
_MOST_OBSTACLES = 600  # points a curve


class Field:
    def __init__(self, x: Axis, y: Axis, text_size: int) -> None:
        self.x, self.y, self._size = x, y, text_size
        self.box: Rectangle = (x.start, y.start, x.end, y.end)
        self._obstacles = np.zeros((0, 2))
        self.labels: list[Rectangle] = []
        self._on_a_map = False

    def draw(self, painter: Painter, marks: Sequence[Mark], in_time: bool) -> dict[int, Floats]:
        """Returns each curve's pixels, by its place among the marks."""
        traces = {}
        self._on_a_map = False
        for cells in (mark for mark in marks if isinstance(mark, Cells)):
            draw_cells(painter, cells, self.x, self.y)
            self._on_a_map = True
        for band in (mark for mark in marks if isinstance(mark, Band)):
            edges = [self._trace(band.x, edge, in_time) for edge in (band.low, band.high)]
            painter.area(np.vstack([edges[0], edges[1][::-1]]), band.colour, band.opacity, self.box)
        curves = [(index, mark) for index, mark in enumerate(marks) if isinstance(mark, Curve)]
        # A ghost goes behind the present run, and the main curve in front.
        for index, curve in sorted(curves, key=lambda item: (item[1].colour != "ghost", item[1].main)):
            traces[index] = self._trace(curve.x, curve.y, in_time)
            self._stroke(painter, curve, traces[index])
        for dot in sorted((mark for mark in marks if isinstance(mark, Dot)), key=lambda dot: dot.colour != "ghost"):
            self._dot(painter, dot)
        return traces

    def label(self, painter: Painter, marks: Sequence[Mark], traces: dict[int, Floats]) -> None:
        curves = [(index, mark) for index, mark in enumerate(marks) if isinstance(mark, Curve)]
        paths = {index: self._evenly(traces[index]) for index, curve in curves if curve.opacity == 1}
        dots = [mark for mark in marks if isinstance(mark, Dot)]
        around_dots = (self._place(dot) + 0.3 * self._size * _AROUND for dot in dots)
        self._obstacles = np.vstack([np.zeros((0, 2)), *paths.values(), *around_dots])
        self.labels = []
        notes: list[Note | Dot] = [mark for mark in marks if isinstance(mark, Note)]
        for point in (*notes, *dots):
            self.labels += self._label(painter, point, self._place(point)[None])
        for index, curve in curves:
            if len(path := paths.get(index, np.zeros(0))):
                self.labels += self._label(painter, curve, path[(np.array(_ALONG_A_CURVE) * len(path)).astype(int)])

    def draw_time(self, painter: Painter, marks: Sequence[Mark], time: float) -> None:
        x = float(self.x.pixels(min(time, self.x.scale.high)))
        painter.line([(x, self.y.start), (x, self.y.end)], "ink", 0.75)
        for mark in marks:
            if isinstance(mark, Curve) and mark.main and mark.colour != "ghost":
                sample = min(int(np.searchsorted(mark.x, time)), len(mark.x) - 1)
                painter.dot(x, float(self.y.pixels(mark.y[sample]).clip(self.y.start, self.y.end)), mark.colour, 0.8)

    def draw_moving(self, painter: Painter, marks: Sequence[Mark]) -> None:
        for mark in marks:
            if isinstance(mark, Curve):
                self._stroke(painter, mark, self._trace(mark.x, mark.y, in_time=False))
            elif isinstance(mark, Note):
                text = shortened(mark.label, round(self.x.end - self.x.start), self._size)
                x, y = self._place(mark)
                painter.text(x, y, text, self._size, mark.colour, align=0.5)
            elif isinstance(mark, Dot):
                self._dot(painter, mark)
                # A label that dodged the curves would jump about, so it rests in a corner.
                if text := shortened(mark.label, round(self.x.end - self.x.start), self._size):
                    painter.text(self.x.end, self.y.end - 0.5 * self._size, text, self._size, mark.colour, align=1)

    def _trace(self, x: Floats, y: Floats | float, in_time: bool) -> Floats:
        values = np.broadcast_to(y, x.shape)
        if in_time:
            kept = _extremes(values, 2 * round(self.x.end - self.x.start) + 2)
            x, values = x[kept], values[kept]
        points = np.column_stack([self.x.pixels(x), self.y.pixels(values)])
        # A straight rule is endless; it ends at the axes.
        return np.clip(points, self.box[:2], self.box[2:]) if len(x) == 2 and np.isinf(x + values).any() else points

    def _stroke(self, painter: Painter, curve: Curve, trace: Floats) -> None:
        left, bottom, right, top = self.box
        room = (left, bottom - 2, right + 1, top + 2)
        painter.line(trace, curve.colour, curve.weight, dashed=curve.dashed, within=room, opacity=curve.opacity)

    def _place(self, dot: Dot | Note) -> Floats:
        return np.clip([self.x.pixels(dot.x), self.y.pixels(dot.y)], self.box[:2], self.box[2:])

    def _dot(self, painter: Painter, dot: Dot) -> None:
        x, y = self._place(dot)
        if dot.crossed:
            painter.cross(x, y, dot.colour)
        else:
            painter.dot(x, y, dot.colour, 1.0 if dot.main else 0.75)

    def _evenly(self, trace: Floats) -> Floats:
        """Points at equal distances along the part of a trace that is in sight."""
        trace = trace[~np.isnan(trace).any(axis=1)]
        if not len(trace):
            return trace
        trace = np.clip(trace, np.subtract(self.box[:2], 9), np.add(self.box[2:], 9))
        way = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(trace, axis=0).T))])
        stops = np.linspace(0, way[-1], min(int(way[-1] / (0.3 * self._size)) + 2, _MOST_OBSTACLES))
        points = np.column_stack([np.interp(stops, way, axis) for axis in trace.T])
        return points[((points >= np.subtract(self.box[:2], 1)) & (points <= np.add(self.box[2:], 1))).all(axis=1)]

    def _label(self, painter: Painter, mark: Curve | Dot | Note, anchors: Floats) -> list[Rectangle]:
        """Beside one of the anchors, crossing the fewest curves and no other label."""
        size = self._size
        text = shortened(mark.label, round(0.8 * (self.x.end - self.x.start)), size)
        if not text:
            return []
        half = np.array([width_of(text, size) / 2 + 0.1 * size, 0.55 * size])
        lettered = sum((right - left) * (top - bottom) for left, bottom, right, top in self.labels) + 4 * half.prod()
        share = lettered / ((self.x.end - self.x.start) * (self.y.end - self.y.start)) if self.labels else 0
        if share > _MOST_LETTERED:
            return []
        gap = (0.35 if isinstance(mark, Dot) else 0.12) * size
        around = np.vstack([(0, 0), _AROUND[::-1]]) if isinstance(mark, Note) else _AROUND
        if isinstance(mark, Dot):  # on a peak's flank, only a step further out is clear of it
            around = np.vstack([around * (1 + step * size / half[0], 1) for step in _STEPS_ASIDE])
        middles = (anchors[:, None] + around * (half + gap)).reshape(-1, 2)
        high = np.add(self.box[2:], (0.3 * size, 0.6 * size))
        middles = middles[((middles - half >= self.box[:2]) & (middles + half <= high)).all(axis=1)]
        offsets = np.abs(self._obstacles - middles[:, None])
        crossings, touches = ((offsets < half + room * size).all(axis=2).sum(axis=1) for room in (0, _CLEARANCE))
        for best in np.lexsort((touches, crossings)):
            if crossings[best] and share > _MOST_OVER_CURVES:
                break
            x, y = middles[best]
            room = (x - half[0], y - half[1], x + half[0], y + half[1])
            if not any(overlap(room, other) for other in self.labels):
                if crossings[best] or self._on_a_map:
                    painter.plate(room, "paper", 0.85)
                painter.text(x, y, text, size, mark.colour, align=0.5)
                return [room]
        return []


def _extremes(values: Floats, buckets: int) -> np.ndarray:
    """The samples that keep a long history's outline: the lowest and highest of each stretch."""
    stretch = len(values) // buckets
    if stretch < 3:
        return np.arange(len(values))
    whole = len(values) // stretch * stretch
    rows, starts = values[:whole].reshape(-1, stretch), np.arange(0, whole, stretch)
    return np.unique(
        np.concatenate(
            [
                [0],
                starts + rows.argmin(axis=1),
                starts + rows.argmax(axis=1),
                np.arange(whole - 1, len(values)),
            ]
        )
    )
