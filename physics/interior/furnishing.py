"""Furniture finds its place in the rooms, from a seed. What a plan or a user has placed is checked, and stays there."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from physics.errors import InputError
from physics.interior.floor_plan import FloorPlan, Room
from physics.interior.furniture import Placed, pieces
from physics.interior.parameters import Contents
from physics.interior.plan_file import Wish
from physics.interior.walls import SILL
from physics.units import Floats

_GAP = 0.03  # m from a wall, or from a neighbour
_ACCESS, _DOORWAY, _ROBOT_ROOM = 0.45, 0.8, 0.75  # m kept clear before a piece, before a door, and round the robot
_GRID = 0.05  # m
_HEADINGS = {"back": 0, "left": 90, "right": -90, "front": 180}  # of a piece with its back to that wall


@dataclass(frozen=True)
class Furnishing:
    placed: tuple[Placed, ...]
    left_out: tuple[str, ...]  # what found no room, in words


def corners_of(rectangle: Floats) -> Floats:
    (x0, y0), (x1, y1) = rectangle
    return np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1)])


def around(corners: Floats) -> Floats:
    return np.array([corners.min(axis=0), corners.max(axis=0)])


def overlap(first: Floats, second: Floats) -> bool:
    """Of two rectangles at any angles, each by its four corners."""
    for edge in (*np.diff(first[:3], axis=0), *np.diff(second[:3], axis=0)):
        own, other = (corners @ edge / np.hypot(*edge) for corners in (first, second))
        if min(own.max(), other.max()) - max(own.min(), other.min()) < 1e-6:
            return False
    return True


def refuse_clashes(things: Mapping[str, Floats], obstacles: Mapping[str, Floats], floor: int) -> None:
    """Both are corners in plan, by name. No thing may stand in an obstacle, or in a thing before it."""
    standing = dict(obstacles)
    for name, corners in things.items():
        for other in (other for other, own in standing.items() if overlap(corners, own)):
            raise InputError(f"On floor {floor}, {name} stands in {other}; move it by its x and y.")
        standing[name] = corners


@lru_cache(maxsize=32)
def furnishing(plan: FloorPlan, floor: int, contents: Contents, taken: tuple[tuple[float, ...], ...]) -> Furnishing:
    """`taken` are rectangles that it leaves clear, flattened."""
    space, counts, placed, left_out = _Space(plan, taken), Counter[str](), list[Placed](), list[str]()
    dice = np.random.RandomState([contents.seed, floor, 9])

    def named(wish: Wish) -> Placed:
        counts[wish.kind] += 1
        piece = pieces()[wish.kind]
        name = f"{wish.kind} {counts[wish.kind]} on floor {floor}"
        return Placed(name, piece, wish.x or 0.0, wish.y or 0.0, wish.heading)

    wishes = [(room, wish) for room in plan.rooms for wish in room.wishes for _ in range(wish.count)]
    fixed = [(room, named(wish)) for room, wish in wishes if wish.x is not None]
    standing = {
        f"the {room.name}'s {own.name.partition(' on ')[0]}": _extent(own) for room, own in fixed if not own.piece.hangs
    }
    obstacles = {name: corners_of(own) for name, own in plan.obstacles.items()}
    refuse_clashes(standing, obstacles, floor)
    for _, own in fixed:
        if own.piece.hangs or not any(overlap(_extent(own), corners_of(np.reshape(clear, (2, 2)))) for clear in taken):
            space.take(own)
            placed.append(own)
        else:
            left_out.append(f"the {own.piece.kind} that the plan puts where you put something")
    for room, wish in wishes:
        if wish.x is None and (found := space.place_for(named(wish), room, wish.wall, dice)):
            space.take(found)
            placed.append(found)
        elif wish.x is None:
            left_out.append(f"a {wish.kind} in the {room.name}")
    whole = (own for piece in placed for own in piece.with_companions())
    ready = tuple(
        replace(own, piece=contents.on_its_castors(own.piece), anchored=contents.anchored and own.piece.tall)
        for own in whole
    )
    return Furnishing(ready, tuple(left_out))


def _extent(placed: Placed) -> Floats:
    """The corners of a rectangle round it and its companions, turned as it is."""
    upright = np.vstack([own.footprint for own in replace(placed, x=0, y=0, heading=0).with_companions()])
    cos, sin = np.cos(np.radians(placed.heading)), np.sin(np.radians(placed.heading))
    return corners_of(around(upright)) @ np.array([[cos, sin], [-sin, cos]]) + (placed.x, placed.y)


class _Space:
    """What is still free on a floor, as rectangles along the axes."""

    def __init__(self, plan: FloorPlan, taken: Sequence[Sequence[float]]) -> None:
        openings = [(wall, opening) for wall in plan.walls for opening in wall.openings]
        self._columns = plan.plan.columns
        self._solid = [*plan.plan.columns, *np.reshape(taken, (-1, 2, 2))]
        self._kept_clear = [
            wall.rectangle(own.start, own.end, _DOORWAY) for wall, own in openings if own.kind != "window"
        ]
        self._kept_clear.append(np.add(plan.robot, [[-_ROBOT_ROOM], [_ROBOT_ROOM]]))
        self._windows = [wall.rectangle(own.start, own.end, 0.3) for wall, own in openings if own.kind == "window"]
        self._lamps: list[Floats] = []

    def take(self, placed: Placed) -> None:
        if placed.piece.hangs:
            self._lamps.append(around(placed.footprint) + np.array([[-0.6], [0.6]]))
        else:
            self._solid.append(around(_extent(placed)))
            self._kept_clear.append(_access(placed))

    def place_for(self, placed: Placed, room: Room, wall: str | None, dice: np.random.RandomState) -> Placed | None:
        if placed.piece.hangs or (placed.piece.free and not wall):
            return self._in_the_open(placed, room, dice)
        # The front is the side that the building is looked into from, so it comes last.
        sides = dict.fromkeys(
            [*([wall] if wall else []), *dice.permutation(["back", "left", "right"]).tolist(), "front"]
        )
        for may_block_a_window in (False, True):
            for side in sides:
                if found := self._by_the_wall(
                    replace(placed, heading=_HEADINGS[side]), room, side, may_block_a_window, dice
                ):
                    return found
        return None

    def _by_the_wall(
        self, placed: Placed, room: Room, side: str, may_block: bool, dice: np.random.RandomState
    ) -> Placed | None:
        across, end = int(side in ("front", "back")), int(side in ("back", "right"))
        low, high = _range(placed, room)
        places = np.tile((low, high)[end], (max(int((high - low)[1 - across] / _GRID) + 1, 0), 1))
        places[:, 1 - across] = low[1 - across] + _GRID * np.arange(len(places))
        windows = self._windows if placed.piece.size[2] > SILL + 0.2 and not may_block else []
        fits = np.flatnonzero(self._fits(placed, places, windows) & (low <= high).all())
        if not len(fits):
            return None
        # Near one end of what is free, so that the rest of the wall stays of use.
        x, y = places[fits[:: dice.choice((1, -1))][min(dice.randint(4), len(fits) - 1)]]
        return replace(placed, x=float(x), y=float(y))

    def _in_the_open(self, placed: Placed, room: Room, dice: np.random.RandomState) -> Placed | None:
        low, high = _range(placed, room)
        tries = (
            dice.uniform(size=(200, 2))
            if not placed.piece.hangs
            else np.vstack([(0.5, 0.5), dice.uniform(size=(199, 2))])
        )
        places = low + tries * (high - low)
        if placed.piece.hangs:
            fits = ~_meets(places[:, None] + around(placed.footprint), [*self._lamps, *self._columns])
        else:
            fits = self._fits(placed, places, [])
        order = np.argsort(np.hypot(*(tries - 0.5).T), kind="stable")
        for x, y in places[order[fits[order]]] if (low <= high).all() else ():
            return replace(placed, x=float(x), y=float(y))
        return None

    def _fits(self, placed: Placed, places: Floats, windows: Sequence[Floats]) -> NDArray[np.bool_]:
        spaced = around(_extent(placed)) + np.array([[-_GAP], [_GAP]])
        blocked = _meets(places[:, None] + spaced, [*self._solid, *self._kept_clear, *windows])
        return ~(blocked | _meets(places[:, None] + _access(placed), self._solid))


def _range(placed: Placed, room: Room) -> tuple[Floats, Floats]:
    """Of the places in a room for a piece that stands at the origin."""
    low, high = room.inside - around(_extent(placed))
    return low + _GAP, high - _GAP


def _access(placed: Placed) -> Floats:
    """Before its front."""
    width, depth, height = placed.piece.size
    ahead = np.array([np.sin(np.radians(placed.heading)), -np.cos(np.radians(placed.heading))]) * (depth + _ACCESS) / 2
    zone = replace(placed, piece=replace(placed.piece, size=(0.8 * width, _ACCESS, height)))
    return around(zone.footprint + ahead)


def _meets(rectangles: Floats, others: Sequence[Floats]) -> NDArray[np.bool_]:
    """(rectangles,): whether each overlaps any of the others."""
    other = np.reshape(others, (-1, 2, 2))
    crossing = (rectangles[:, None, 0] < other[:, 1]) & (rectangles[:, None, 1] > other[:, 0])
    return np.asarray(np.any(np.all(crossing, axis=2), axis=1))
