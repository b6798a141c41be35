"""Where a robot can go on a pile, and its cheapest way across.

The robot is set down on the height map at each cell of a grid, in eight headings. Its *strain* there is the largest
of these, each as a share of its limit:

    grip      each wheel, on a slope α, can push by tan(φ − α) times its load, with φ = atan μ; the sum must be positive
    step      the steepest of those slopes, against a little more than φ
    tipping   its pitch against atan(b/2h), and its roll against atan(t/2h)
    motor     the wheels' mean slope against the angle at which it stalls
    belly     the rubble between its wheels against its clearance
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from physics.robots.rover.body import WHEELS
from physics.robots.rover.climbing import climb
from physics.robots.rover.parameters import Rover
from physics.rubble.parameters import Rubble
from physics.units import Floats
from physics.world.world import Area

CELL = 0.1  # m
_FINER = 4  # the height map, than the grid
_MOVES = np.array([(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)])
_BELLY = np.array([(x, y) for x in np.linspace(-0.45, 0.45, 7) for y in (-0.3, -0.1, 0.1, 0.3)])
_HELPED = 0.35  # rad past the angle of friction, up which the other wheels can push one
_CAUTION, _PAST_THE_LIMIT, _A_TURN = 12.0, 60.0, 1.0  # costs, in metres of level ground


@dataclass(frozen=True)
class Terrain:
    x: Floats
    y: Floats
    heights: Floats  # (x, y) m
    strains: Floats  # (headings, x, y); past 1 the robot cannot be relied on

    @cached_property
    def climbable(self) -> NDArray[np.bool_]:
        """(x, y): whether it can go straight on, along x, with its middle there."""
        return self.strains[0] <= 1

    def cell(self, place: Floats) -> tuple[int, int]:
        return int(np.abs(self.x - place[0]).argmin()), int(np.abs(self.y - place[1]).argmin())


@dataclass(frozen=True)
class Route:
    points: Floats  # (points, 3) m
    safe: bool  # false for the least bad way, where none keeps within the limits


def survey(heights_at: Callable[[Floats, Floats], Floats], rover: Rover, lane: Area) -> Terrain:
    """`heights_at` gives the top of whatever lies on the ground, over a grid of x and y."""
    from scipy import ndimage

    step, margin = CELL / _FINER, int(np.ceil((rover.wheelbase + rover.track) / CELL))
    reach, half_width, _ = lane.bounds[1]
    cells = int(np.ceil(reach / CELL)), max(round((half_width - rover.track / 2) / CELL), 1)
    x, y = (np.arange(-(count + margin) * _FINER, (count + margin) * _FINER + 1) * step for count in cells)
    x, y = x + lane.middle[0], y + lane.middle[1]
    heights, radius = heights_at(x, y), rover.wheel_radius
    # The height at which a round wheel stands, which turns each edge into the slope that the wheel feels.
    across = np.arange(-int(radius / step), int(radius / step) + 1) * step
    tyre = np.sqrt(np.maximum(radius**2 - across**2, 0)) - radius
    widened = ndimage.maximum_filter1d(heights, 2 * round(0.6 * rover.tyre_width / step) + 1, axis=1)
    stands = ndimage.grey_dilation(widened, structure=tyre[:, None])
    grid = [np.arange(margin * _FINER, len(axis) - margin * _FINER, _FINER) for axis in (x, y)]

    def under(field: Floats, own: Floats, turn: Floats) -> Floats:
        offsets = np.round(own @ turn / step).astype(int)
        return np.array([field[np.ix_(grid[0] + along, grid[1] + aside)] for along, aside in offsets])

    limits, wheels, strains = climb(rover, Rubble()), WHEELS * (rover.wheelbase, rover.track), []
    grip, stall = np.radians([max(limits.grip_deg, 0.01), limits.motor_deg])
    for cos, sin in _MOVES / np.hypot(*_MOVES.T)[:, None]:
        turn = np.array([[cos, sin], [-sin, cos]])
        behind, level, ahead = (under(stands, wheels + np.array([way, 0]), turn) for way in (-step, 0, step))
        pitch, roll = np.tensordot(WHEELS.T, level, 1) / np.array([rover.wheelbase, rover.track])[:, None, None]
        slopes = np.arctan((ahead - behind) / (2 * step))
        climbing = grip - np.arctan(np.tan(np.clip(grip - slopes, -1.4, 1.4)).mean(axis=0))
        plane = level.mean(axis=0) + np.tensordot(_BELLY * (rover.wheelbase, rover.track), [pitch, roll], 1)
        belly = (under(heights, _BELLY * (rover.wheelbase, rover.track), turn) - plane).max(axis=0)
        shares = (
            np.maximum(climbing, np.arctan(np.hypot(pitch, roll))) / grip,
            np.arctan(np.abs(pitch)) / np.radians(limits.tipping_deg),
            np.arctan(np.abs(roll)) / np.arctan(rover.track / 2 / rover.com_height),
            slopes.mean(axis=0) / stall,
            slopes.max(axis=0) / (grip + _HELPED),
            belly / rover.clearance,
        )
        strains.append(np.max(shares, axis=0))
    return Terrain(x[grid[0]], y[grid[1]], heights[np.ix_(*grid)], np.array(strains))


def plan(terrain: Terrain, place: Floats, yaw: float, goal: Floats, near: float, shunned: Floats) -> Route:
    """To within `near` of the goal. `shunned` (places, 2) are where the robot has been stuck."""
    from scipy import ndimage, sparse
    from scipy.sparse.csgraph import dijkstra

    strains, plan_x, plan_y = terrain.strains, terrain.x[:, None], terrain.y
    nearby = ndimage.maximum_filter(strains, (1, 3, 3)).clip(0, 2.5)  # it never follows a route exactly
    costs = 1 + _CAUTION * nearby**3 + _PAST_THE_LIMIT * np.where(strains > 1, 10 * strains, 0)
    for x, y in shunned:
        costs += _PAST_THE_LIMIT * np.exp(-((plan_x - x) ** 2 + (plan_y - y) ** 2) / 0.3**2)
    heading, column, row = np.indices(strains.shape).reshape(3, -1)
    sources, targets, weights = [], [], []
    for turn in (-1, 0, 1):
        onward = (heading + turn) % len(_MOVES)
        cells = np.array([column, row]) + _MOVES[onward].T
        inside = ((cells >= 0) & (cells < np.array(strains.shape[1:])[:, None])).all(axis=0)
        target = np.ravel_multi_index((onward[inside], *cells[:, inside]), strains.shape)
        sources.append(np.flatnonzero(inside))
        targets.append(target)
        weights.append((CELL * np.hypot(*_MOVES[onward[inside]].T) + _A_TURN * abs(turn)) * costs.ravel()[target])
    graph = sparse.csr_array((np.hstack(weights), (np.hstack(sources), np.hstack(targets))), (strains.size,) * 2)
    # It can turn on the spot, so a robot that faces the lane's edge is never without a way.
    facing = round(yaw / (np.pi / 4))
    starts = [(turn % len(_MOVES), *terrain.cell(place)) for turn in (facing - 1, facing, facing + 1, 0)]
    origins = np.unique(np.ravel_multi_index(tuple(np.transpose(starts)), strains.shape))
    totals, previous, _ = dijkstra(graph, indices=origins, return_predecessors=True, min_only=True)
    there = np.hypot(terrain.x[column] - goal[0], terrain.y[row] - goal[1]) <= near
    nodes = [int(np.where(there, totals, np.inf).argmin())]
    while previous[nodes[-1]] >= 0:
        nodes.append(previous[nodes[-1]])
    way = np.array(nodes[::-1])
    points = np.column_stack([terrain.x[column[way]], terrain.y[row[way]], terrain.heights[column[way], row[way]]])
    return Route(points, bool(strains.ravel()[way[1:]].max(initial=0) <= 1))
