"""The floors' rectangle, and where its columns stand. Places are in metres from its middle."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from physics.units import Floats

FLOOR_WIDTH = 6.0  # m, of a sketched plan, at the least
_LONGEST_BAY = 6.5  # m
_COLUMN, _SKETCHED_COLUMN, _OVERHANG = 0.35, 0.3, 0.12  # m
CORNERS = np.array([(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)])  # anticlockwise, from the front left


@dataclass(frozen=True)
class Plan:
    width: float  # m, along x
    depth: float  # m, along y
    sketched: bool = False  # one square bay, whose members grow with it

    @property
    def half_sides(self) -> Floats:
        return np.array([self.width, self.depth]) / 2

    @property
    def corners(self) -> Floats:
        return CORNERS * self.half_sides

    @property
    def gyration(self) -> float:
        """m: the radius of gyration of a uniform floor."""
        return math.hypot(self.width, self.depth) / math.sqrt(12)

    @property
    def widening(self) -> float:
        """A sketched tower's floors are wider than usual, and so is all that stands with them."""
        return self.width / FLOOR_WIDTH if self.sketched else 1.0

    @cached_property
    def lines(self) -> tuple[Floats, Floats]:
        """Along x and along y, (bays + 1, 2): the two faces of each line of columns."""
        return self._lines(self.width), self._lines(self.depth)

    def _lines(self, side: float) -> Floats:
        column = _SKETCHED_COLUMN * self.widening if self.sketched else _COLUMN
        outer = side / 2 - _OVERHANG * self.widening
        bays = 1 if self.sketched else math.ceil((2 * outer - column) / _LONGEST_BAY)
        high = np.linspace(column - outer, outer, bays + 1)
        return np.column_stack([-high[::-1], high])

    @cached_property
    def columns(self) -> Floats:
        """(columns, 2, 2): the low and the high corner of each. None stands in the very middle, where robots start."""
        grid = np.array([np.column_stack([x, y]) for x in self.lines[0] for y in self.lines[1]])
        return grid[np.abs(grid.sum(axis=1)).max(axis=1) > 1e-6]

    def touches_a_column(self, spot: tuple[float, float], reach: float) -> bool:
        """Whether a disc of that radius does."""
        nearest = np.clip(spot, self.columns[:, 0], self.columns[:, 1])
        return bool((np.hypot(*(nearest - spot).T) < reach).any())
