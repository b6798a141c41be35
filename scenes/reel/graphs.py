"""Graphs as lists of strokes, laid out by the same panels that draw them in the window."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from physics.units import Floats
from scenes.charts.chart import Chart
from scenes.charts.painter import Painter
from scenes.charts.panel import Panel
from scenes.reel.samples import Sampler
from scenes.reel.store import Key, Store
from scenes.reel.tracks import Recorder, Sample, Samples
from scenes.text.lettering import Rectangle
from scenes.theme import LIGHT, hex_of

SIZE, _EM = (340, 196), 13  # pixels

Stroke = tuple[object, ...]  # its kind, how many points it has, its colour, and its own style


class _Notes(Painter):
    """It draws nothing, and notes what it is asked to draw."""

    def __init__(self) -> None:
        self.theme, self.em = LIGHT, _EM
        self.strokes: list[Stroke] = []
        self.points: list[Floats] = [np.zeros((0, 2))]
        self.words: list[str] = []

    def _note(self, kind: str, points: ArrayLike, colour: str, *style: object) -> None:
        self.points.append(own := np.reshape(points, (-1, 2)))
        self.strokes.append((kind, len(own), colour, *style))

    def line(
        self,
        points: ArrayLike,
        colour: str,
        weight: float = 1.0,
        *,
        dashed: bool = False,
        within: Rectangle | None = None,
        opacity: float = 1.0,
    ) -> None:
        points = np.asarray(points, dtype=float)
        gaps = np.flatnonzero(np.isnan(points).any(axis=1))
        for piece in np.split(points, gaps):
            if len(piece := piece[~np.isnan(piece).any(axis=1)]) > 1:
                self._note("line", piece, colour, opacity, _rounded(within), max(0.9, weight * _EM / 8.5), dashed)

    def hairline(self, start: tuple[float, float], end: tuple[float, float], colour: str) -> None:
        self._note("line", [start, end], colour, 1.0, None, 1.0, False)

    def area(self, outline: ArrayLike, colour: str, opacity: float = 1.0, within: Rectangle | None = None) -> None:
        self._note("area", outline, colour, opacity, _rounded(within))

    def tiles(self, corners: Floats, colours: Floats) -> None:
        for row, column in np.ndindex(colours.shape[:2]):
            self.area(corners[np.add(row, (0, 0, 1, 1)), np.add(column, (0, 1, 1, 0))], hex_of(colours[row, column]))

    def dot(self, x: float, y: float, colour: str, size: float = 1.0) -> None:
        self._note("dot", (x, y), colour, 1.0, None, 0.38 * _EM * size)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: int,
        colour: str,
        *,
        align: float = 0.0,
        bold: bool = False,
        upright: bool = False,
    ) -> None:
        self._note("text", (x, y), colour, 1.0, None, size, bold, align, upright)
        self.words.append(text)


def _rounded(box: Rectangle | None) -> tuple[float, ...] | None:
    return box and tuple(round(float(side), 1) for side in box)


def graphs_of(charts: Sequence[Chart], times: Floats, store: Store, sampler: Sampler, recorder: Recorder) -> list[Key]:
    panels = [Panel(chart, (0, 0, *SIZE), _EM) for chart in charts]

    def cursor(panel: Panel, frame: int) -> Sample:
        panel.draw_cursor(notes := _Notes(), float(times[frame]))
        strokes = tuple(notes.strokes)
        return Sample(sampler.once(strokes, lambda: strokes), {"pixels": np.vstack(notes.points)}, tuple(notes.words))

    def cursors(frame: int) -> Samples:
        return {index: cursor(panel, frame) for index, panel in enumerate(panels)}

    tracks, graphs = recorder.record("cursors", cursors), []
    for index, panel in enumerate(panels):
        layers = []
        for draw in (panel.draw_axes, panel.draw_marks):
            draw(notes := _Notes())
            layers.append(store.keep([notes.strokes, store.table(np.vstack(notes.points), 2**-2), notes.words]))
        axis = panel.fields[0].x
        clock = (axis.start, axis.end, axis.scale.low, axis.scale.high) if panel.chart.in_time else None
        graphs.append(
            store.keep({"title": panel.chart.title, "layers": layers, "cursor": tracks[index], "clock": clock})
        )
    return graphs
