"""Where each part of a frame goes, in wide, square and upright frames."""

import math
from dataclasses import dataclass

from scenes.charts.grid import LOWEST, NARROWEST
from viz.movie.film import Film

_SMALLEST_TEXT = 11  # pixels
_GRAPHS_SHARE = 0.46  # of the height, at most


@dataclass(frozen=True)
class Area:
    """In pixels from the frame's top left."""

    left: int
    top: int
    width: int
    height: int

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    @property
    def pixels(self) -> tuple[slice, slice]:
        return slice(self.top, self.top + self.height), slice(self.left, self.left + self.width)

    def split_top(self, height: int) -> tuple["Area", "Area"]:
        below = Area(self.left, self.top + height, self.width, self.height - height)
        return Area(self.left, self.top, self.width, height), below

    def divided(self, count: int, gap: int) -> list["Area"]:
        """Equal parts: side by side if it is wide, and else one above the other."""
        if self.width >= 1.25 * self.height:
            width = (self.width - gap * (count - 1)) // count
            return [Area(self.left + index * (width + gap), self.top, width, self.height) for index in range(count)]
        height = (self.height - gap * (count - 1)) // count
        return [Area(self.left, self.top + index * (height + gap), self.width, height) for index in range(count)]


@dataclass(frozen=True)
class Layout:
    em: int  # the text's size in pixels
    headings: list[Area]  # one for each run, or none
    panes: list[list[Area]]  # for each run, one for each of its views
    graphs: Area | None
    graph_count: int
    graph_columns: int


def lay_out(film: Film) -> Layout:
    width, height = film.size
    em = max(_SMALLEST_TEXT, round(math.sqrt(width * height) / 62))
    headed = film.parts & {"title", "clock", "status"} and height >= 10 * em * len(film.runs)
    heading, gap = round(2.7 * em) if headed else 0, max(2, round(em / 4))
    whole, wanted = Area(0, 0, width, height), len(film.view.graphs)
    if "scene" not in film.parts:
        top, graphs = whole.split_top(heading)
        columns = min(range(1, wanted + 1), key=lambda columns: _awkwardness(graphs, wanted, columns))
        return Layout(em, [top] if headed else [], [], graphs, wanted, columns)
    count, columns, strip = _graph_grid(wanted, film.size, em) if "graphs" in film.parts else (0, 0, 0)
    scenes, graphs = whole.split_top(height - strip)
    sides = [side.split_top(heading) for side in scenes.divided(len(film.runs), gap)]
    return Layout(
        em,
        [top for top, _ in sides if headed],
        [below.divided(len(film.perspectives(0)), gap) for _, below in sides],
        graphs if count else None,
        count,
        columns,
    )


def _graph_grid(wanted: int, size: tuple[int, int], em: int) -> tuple[int, int, int]:
    """How many graphs stay legible under the scene, in how many columns, and their height."""
    most_columns, most_rows = int(size[0] / (NARROWEST * em)), int(_GRAPHS_SHARE * size[1] / (LOWEST * em))
    count = min(wanted, most_columns * most_rows)
    if not count:
        return 0, 0, 0
    rows = math.ceil(count / most_columns)
    row = min(max(0.29 * size[1], 10 * em), 14 * em, _GRAPHS_SHARE * size[1] / rows)
    return count, math.ceil(count / rows), round(rows * row)


def _awkwardness(area: Area, count: int, columns: int) -> float:
    rows = math.ceil(count / columns)
    return abs(math.log(area.width / columns / (area.height / rows) / 1.6)) + 0.3 * (rows * columns - count)
