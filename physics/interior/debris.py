"""What falls from damaged parts: a ceiling's tiles, a pane's shards, and chips of a column's cover.

They are too light to move anything, so nothing meets them. Tiles fall where their way is clear, as far as they can.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from physics.building.response import Response
from physics.building.structure import GROUND
from physics.interior.damage import TILES_DOWN, Damage
from physics.interior.flight import Falls, Release, fall
from physics.interior.floor_plan import THICKNESS, FloorPlan, Opening, Room, Wall
from physics.interior.walls import HEAD, SILL, walls_of_a_storey
from physics.units import Floats
from physics.world.frame import BEAM, Outline

TILE, SHARD, CHIP = "tile", "shard", "chip"
TILE_SIDE, TILE_THICKNESS = 0.6, 0.025  # m
CEILING = BEAM - 0.02  # m from a floor down to the face of the tiles, which hang between its beams
SPREAD = 0.6  # s over which the pieces of one state come loose
MOST_PANES, MOST_COLUMNS = 250, 100  # that shed pieces: the first to break
MOST_TILES = 600  # that fall on one floor
_COVERING = 0.004  # m
_BEAT = 0.4  # s between looks at the furniture
_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
_SHARD_CORNERS = np.array(  # the least and the most of the way along each of those two cracks
    [[(0.03, 0.03), (0.5, 0.0), (0.38, 0.38), (0.0, 0.5)], [(0.2, 0.2), (0.7, 0.1), (0.42, 0.42), (0.1, 0.7)]]
)
InTheWay = Callable[[int, float], Floats]  # of a floor at a time: (things, 2, 2), a rectangle round each


def debris_of(damage: Damage, response: Response, furnished: tuple[int, ...], in_the_way: InTheWay) -> Falls:
    outline = Outline.of(response.structure)
    tiles = [own for floor in furnished for own in _tiles(damage, floor, outline, response, in_the_way)]
    others = [fall(own, response) for own in (*_shards(damage, outline), *_chips(damage, outline))]
    return Falls.joined([*tiles, *others])


def tile_lines(room: Room) -> list[Floats]:
    """Along x and y: the lines of its ceiling's grid, which is stretched to a whole number of tiles."""
    return [np.linspace(low, high, max(1, round((high - low) / TILE_SIDE)) + 1) for low, high in room.inside.T]


@lru_cache(maxsize=4)
def tiles_of(plan: FloorPlan) -> tuple[Floats, NDArray[np.int64]]:
    """Each tile's rectangle, and its room's place in the plan."""
    rectangles, rooms = [], []
    for number, room in enumerate(plan.rooms):
        if not room.is_stair:
            grid = np.stack(np.meshgrid(*tile_lines(room)), axis=-1)
            rectangles.append(np.stack([grid[:-1, :-1], grid[1:, 1:]], axis=2).reshape(-1, 2, 2))
            rooms += [number] * len(rectangles[-1])
    return np.concatenate(rectangles), np.array(rooms)


def _meet(first: Floats, second: Floats) -> NDArray[np.bool_]:
    """(first, second), of rectangles."""
    (x0, y0), (x1, y1) = first.transpose(1, 2, 0)[..., None]
    return np.asarray((x0 < second[:, 1, 0]) & (x1 > second[:, 0, 0]) & (y0 < second[:, 1, 1]) & (y1 > second[:, 0, 1]))


def _plates(rectangles: Floats, low: Floats | float, high: Floats | float) -> Floats:
    corners = np.empty((len(rectangles), 2, 4, 3))
    corners[..., :2] = rectangles[:, _SQUARE, (0, 1)][:, None]
    corners[:, 0, :, 2], corners[:, 1, :, 2] = np.reshape(low, (-1, 1)), np.reshape(high, (-1, 1))
    return corners


def _level_axes(dice: np.random.RandomState, count: int) -> Floats:
    angles = dice.uniform(0, 2 * np.pi, count)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _tiles(damage: Damage, floor: int, outline: Outline, response: Response, in_the_way: InTheWay) -> Iterator[Falls]:
    onsets = damage.ceilings[floor]
    if not np.isfinite(onsets).any():
        return
    (rectangles, rooms), dice = tiles_of(damage.plan), np.random.RandomState([floor, 1])
    insides, face = np.array([room.inside for room in damage.plan.rooms]), outline.elevations[floor + 1] - CEILING
    hanging = np.asarray(~_meet(rectangles, outline.columns).any(axis=1))  # a column holds those that it pierces
    lying = _Heap()
    shares = np.array((0, *TILES_DOWN)) * min(1, MOST_TILES / (TILES_DOWN[-1] * len(rooms)))
    due = np.outer(shares, np.bincount(rooms, minlength=len(insides))).round().astype(int)
    for state, counts in enumerate(np.diff(due, axis=0)):
        tiles = dice.permutation(np.flatnonzero(hanging & np.isfinite(onsets[rooms, state])))[: 4 * MOST_TILES]
        if not len(tiles):
            return
        times = onsets[rooms[tiles], state] + dice.uniform(0, SPREAD, len(tiles))
        release = Release(
            TILE,
            (outline.carriers[floor + 1], outline.carriers[floor]),
            _plates(rectangles[tiles], face, face + TILE_THICKNESS),
            times,
            outline.elevations[floor] + _COVERING,
            insides[rooms[tiles]],
            _level_axes(dice, len(tiles)),
            np.zeros(len(tiles)),
            dice.uniform(0.4, 1.1, len(tiles)),
            dice.uniform(-0.8, 0.8, len(tiles)),
        )
        sketch = fall(release, response, np.array([0.0, 1.0]))
        ways, landings = sketch.poses[..., :2], sketch.times[:, 1]
        swept = np.stack([ways.min(axis=1) - TILE_SIDE / 2, ways.max(axis=1) + TILE_SIDE / 2], axis=1)
        hindrance, beats = 10.0 * _meet(swept, outline.columns).sum(axis=1), (landings / _BEAT).round()
        for beat in np.unique(beats):  # furniture is taken where it is as they land
            hindrance[beats == beat] += _meet(swept[beats == beat], in_the_way(floor, _BEAT * beat)).sum(axis=1)
        order = np.argsort(hindrance, kind="stable")
        chosen = np.concatenate([order[rooms[tiles[order]] == room][:count] for room, count in enumerate(counts)])
        hanging[tiles[chosen]] = False
        if len(chosen):
            yield lying.topped_by(fall(release.only(chosen[np.argsort(landings[chosen])]), response))


class _Heap:
    """The tiles that lie on one floor."""

    def __init__(self) -> None:
        self._places, self._layers = np.zeros((0, 2)), np.zeros(0)

    def topped_by(self, falls: Falls) -> Falls:
        """Each comes to lie on any that is there before it."""
        before = len(self._places)
        self._places = np.vstack([self._places, falls.poses[:, -1, :2]])
        self._layers = np.append(self._layers, np.zeros(len(falls.poses)))
        near = np.linalg.norm(self._places[before:, None] - self._places, axis=2) < 1.1 * TILE_SIDE
        for index, own in enumerate(near, before):
            self._layers[index] = self._layers[:index][own[:index]].max(initial=-1) + 1
        poses = falls.poses.copy()
        poses[..., 2] = np.maximum(poses[..., 2], poses[:, -1:, 2] + TILE_THICKNESS * self._layers[before:, None])
        return replace(falls, poses=poses)


@lru_cache(maxsize=512)
def break_of(window: Opening, variant: int) -> tuple[Floats, Floats]:
    """Where a pane's cracks meet, (2,), and where they reach its frame, (8, 2): in m along its wall, and up."""
    dice = np.random.RandomState([variant, round(abs(window.start + 100) * 100)])
    rim = np.array([(0, 0), (0.5, 0), (1, 0), (1, 0.5), (1, 1), (0.5, 1), (0, 1), (0, 0.5)])
    rim = np.where(rim == 0.5, dice.uniform(0.3, 0.7, rim.shape), rim)
    low, size = np.array([window.start, SILL]), np.array([window.end - window.start, HEAD - SILL])
    return low + size * dice.uniform(0.3, 0.7, 2), low + size * rim


def _on_a_wall(wall: Wall, places: Floats, off: float) -> Floats:
    """(..., 3) from places along it and up, and so far from its middle."""
    points = np.insert(places, 0, wall.middle + off, axis=-1)
    return points[..., [1, 0, 2]] if wall.across else points


def _first_broken(onsets: Floats, most: int) -> NDArray[np.bool_]:
    """Of the same shape: those that are reached, up to so many."""
    ranks = np.argsort(np.argsort(onsets, axis=None, kind="stable")).reshape(onsets.shape)
    return np.asarray(np.isfinite(onsets) & (ranks < most))


def _shards(damage: Damage, outline: Outline) -> Iterator[Release]:
    """They fall outwards, to the street."""
    panes = [
        (floor, number, wall, window)
        for floor in np.flatnonzero(np.isfinite(damage.glass[..., -1]).any(axis=1)).tolist()
        for number, wall in enumerate(walls_of_a_storey(damage.plan, floor == 0))
        for window in wall.openings
        if window.kind == "window"
    ]
    onsets = np.array([damage.glass[floor, number, -1] for floor, number, _, _ in panes])
    by_floor, shapes = dict[int, list[tuple[Floats, ...]]](), np.random.RandomState(4)
    for index in np.flatnonzero(_first_broken(onsets, MOST_PANES)):
        floor, _, wall, window = panes[index]
        middle, rim = break_of(window, floor % 3)
        # Each is a part of the wedge between two cracks. The rest stays in the frame, or is too fine to see.
        shares = shapes.uniform(_SHARD_CORNERS[0], _SHARD_CORNERS[1], (len(rim), 4, 2))
        flat = middle + shares @ (np.stack([rim, np.roll(rim, -1, axis=0)], axis=1) - middle)
        sides = (0.004, -0.004) if wall.across else (-0.004, 0.004)
        corners = np.stack([_on_a_wall(wall, flat, off) for off in sides], axis=1)
        corners[..., 2] += outline.elevations[floor]
        outward, street = np.eye(2)[wall.across] * np.sign(wall.middle), np.array([(-1e3, -1e3), (1e3, 1e3)])
        street[int(wall.middle < 0), wall.across] = wall.middle + np.sign(wall.middle) * (THICKNESS / 2 + 0.2)
        same = (np.repeat([own], len(rim), axis=0) for own in (onsets[index], outward, street))
        by_floor.setdefault(floor, []).append((corners, *same))
    for floor, parts in by_floor.items():
        corners, times, outward, bounds = map(np.concatenate, zip(*parts, strict=True))
        dice, count = np.random.RandomState([floor, 2]), len(times)
        yield Release(
            SHARD,
            (outline.carriers[floor], GROUND),
            corners,
            times,
            _COVERING,
            bounds,
            outward[:, ::-1] * (-1, 1),
            np.pi * dice.choice([0.5, 1.5], count),
            np.zeros(count),
            dice.uniform(-2, 2, count),
            outward * dice.uniform(0.5, 2, (count, 1)) + dice.uniform(-0.6, 0.6, (count, 2)),
        )


def _chips(damage: Damage, outline: Outline) -> Iterator[Release]:
    """From the corners of a column's head, as it spalls and as it is crushed. Each stays in its own room."""
    rooms = np.array([room.inside for room in damage.plan.rooms if not room.is_stair])
    shedding = _first_broken(damage.frame[..., 1], MOST_COLUMNS)
    for floor in np.flatnonzero(shedding.any(axis=1)).tolist():
        columns, states = np.nonzero(np.isfinite(damage.frame[floor, :, 1:]) & shedding[floor, :, None])
        dice, outward = np.random.RandomState([floor, 3]), np.tile(2 * _SQUARE - 1, (2 * len(columns), 1))
        columns, states = columns.repeat(8), states.repeat(8)
        spots = np.where(outward < 0, outline.columns[columns, 0], outline.columns[columns, 1])
        clear = spots + 0.1 * outward
        inside = _meet(np.stack([clear, clear], axis=1), rooms)
        kept, count = inside.any(axis=1), int(inside.any(axis=1).sum())
        spots, outward, bounds = spots[kept], outward[kept], rooms[inside[kept].argmax(axis=1)]
        half, top = dice.uniform(0.04, 0.09, (count, 2)), outline.elevations[floor + 1] - CEILING
        bounds[:, 0] = np.where(outward > 0, np.maximum(bounds[:, 0], spots), bounds[:, 0])
        bounds[:, 1] = np.where(outward < 0, np.minimum(bounds[:, 1], spots), bounds[:, 1])
        heights = top - dice.uniform(0.1, 0.45, count)
        corners = _plates(np.stack([spots - half, spots + half], axis=1), heights - 0.06, heights)
        corners[:, 1] = 0.6 * corners[:, 1] + 0.4 * corners[:, 1].mean(axis=1, keepdims=True)
        if count:
            yield Release(
                CHIP,
                (outline.carriers[floor + 1], outline.carriers[floor]),
                corners,
                damage.frame[floor, columns, states + 1][kept] + dice.uniform(0, SPREAD, count),
                outline.elevations[floor] + _COVERING,
                bounds,
                _level_axes(dice, count),
                np.full(count, 2 * np.pi),
                np.zeros(count),
                dice.uniform(-3, 3, count),
                outward * dice.uniform(0.1, 0.7, (count, 2)),
            )
