"""A floor plan, fitted to a building: its rooms, and the walls round them with their doors and windows.

Places are in metres from the floor's middle. A rectangle is its low and its high corner, (2, 2).
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import combinations, pairwise
from typing import Literal

import numpy as np

from physics.building.plan import Plan
from physics.errors import InputError, suggestion
from physics.interior.plan_file import PlanFile, RoomEntry, Side, Wish
from physics.units import Floats

THICKNESS = 0.12  # m, of every wall
DOOR, WINDOW = 1.0, 1.4  # m wide
_PIER, _SMALLEST_ROOM, _SMALLEST_STAIR = 0.25, 1.3, (2.2, 4.0)  # m
_SIDES: dict[tuple[int, int], Side] = {(0, 0): "left", (0, 1): "right", (1, 0): "front", (1, 1): "back"}


@dataclass(frozen=True, eq=False)
class Room:
    name: str
    bounds: Floats  # to the middles of its partitions, and to the floor's edges
    inside: Floats  # to its walls' faces
    finish: str
    wishes: tuple[Wish, ...]
    is_stair: bool


@dataclass(frozen=True)
class Opening:
    kind: Literal["doorway", "door", "window"]  # a door is shut
    start: float  # m along its wall
    end: float


@dataclass(frozen=True)
class Wall:
    across: int  # the axis that it faces along
    middle: float
    start: float
    end: float
    rooms: tuple[str, ...]
    openings: tuple[Opening, ...] = ()
    side: Side | None = None  # of a facade

    def rectangle(self, start: float, end: float, reach: float = THICKNESS / 2) -> Floats:
        """Along that stretch of it, and so far to each side of its middle."""
        corners = np.array([(self.middle - reach, start), (self.middle + reach, end)])
        return corners[:, ::-1] if self.across else corners


@dataclass(frozen=True, eq=False)
class FloorPlan:
    plan: Plan
    rooms: tuple[Room, ...]
    walls: tuple[Wall, ...]
    robot: tuple[float, float]  # a place that furniture leaves clear

    @property
    def stair(self) -> Room:
        return next(room for room in self.rooms if room.is_stair)

    @cached_property
    def obstacles(self) -> dict[str, Floats]:
        """By a name for each: where nothing can stand."""
        named = {"the stair": self.stair.bounds}
        named |= {f"column {number}": column for number, column in enumerate(self.plan.columns, 1)}
        for wall in self.walls:
            name = (
                f"the {wall.side} wall of the {wall.rooms[0]}"
                if wall.side
                else f"the wall between the {wall.rooms[0]} and the {wall.rooms[1]}"
            )
            named[name] = wall.rectangle(wall.start, wall.end)
        return named


@lru_cache(maxsize=8)
def fitted(given: PlanFile, plan: Plan) -> FloorPlan:
    """It is stretched to the building's sides, but its stair keeps its size."""
    _check_rooms(given)
    (stair,), sides = (room for room in given.rooms if room.stair), (given.width, given.depth)

    def stretched(axis: int, place: float | tuple[float, float]) -> Floats:
        (low, high), half = sorted((stair.x, stair.y)[axis]), plan.half_sides[axis]
        rest = sides[axis] - (high - low)
        begins = low * (2 * half - (high - low)) / rest if rest > 1e-6 else 0.0
        ends = begins + high - low if rest > 1e-6 else 2 * half
        return np.round(np.interp(place, (0, low, high, sides[axis]), (0, begins, ends, 2 * half)) - half, 6)

    def moved(wish: Wish) -> Wish:
        if wish.x is None or wish.y is None:
            return wish
        return wish.model_copy(update={"x": float(stretched(0, wish.x)), "y": float(stretched(1, wish.y))})

    rooms = []
    for entry in given.rooms:
        bounds = np.sort([stretched(0, entry.x), stretched(1, entry.y)]).T
        inside = bounds + np.where(np.abs(bounds) > plan.half_sides - 1e-6, THICKNESS, THICKNESS / 2) * [[1], [-1]]
        rooms.append(Room(entry.name, bounds, inside, entry.floor, tuple(map(moved, entry.furniture)), entry.stair))
        _check_size(rooms[-1])
    doors = {frozenset((room.name, other)) for room in given.rooms for other in room.doors}
    walls = (*_partitions(rooms, doors, plan), *(wall for room in rooms for wall in _facades(room, plan)))
    largest = max(rooms, key=lambda room: 0 if room.is_stair else np.prod(np.ptp(room.bounds, axis=0)))
    x, y = [stretched(axis, given.robot[axis]) for axis in (0, 1)] if given.robot else largest.bounds.mean(axis=0)
    return FloorPlan(plan, tuple(rooms), walls, (float(x), float(y)))


def _check_rooms(given: PlanFile) -> None:
    rooms, whole = {room.name: room for room in given.rooms}, np.array([given.width, given.depth])

    def bounds(room: RoomEntry) -> Floats:
        return np.sort([room.x, room.y]).T

    for first, second in combinations(given.rooms, 2):
        if first.name == second.name:
            raise InputError(f"The plan has two rooms named {first.name}; give each a name of its own.")
        if (
            np.minimum(bounds(first)[1], bounds(second)[1]) - np.maximum(bounds(first)[0], bounds(second)[0]) > 1e-6
        ).all():
            raise InputError(f"The plan's {first.name} and {second.name} overlap; let one end where the other begins.")
    for room in given.rooms:
        if (bounds(room)[0] < 0).any() or (bounds(room)[1] > whole).any():
            raise InputError(
                f"The plan's {room.name} reaches past its {given.width:g} by {given.depth:g} m; move it in."
            )
        for other in set(room.doors) - set(rooms):
            raise InputError(
                f"The plan's {room.name} has a door to {other}, which is no room; {suggestion(other, rooms)}"
            )
    lines = [
        np.unique([0, whole[axis], *(edge for room in given.rooms for edge in bounds(room)[:, axis])])
        for axis in (0, 1)
    ]
    for x, y in ((x, y) for x in (lines[0][1:] + lines[0][:-1]) / 2 for y in (lines[1][1:] + lines[1][:-1]) / 2):
        if not any(min(room.x) < x < max(room.x) and min(room.y) < y < max(room.y) for room in given.rooms):
            raise InputError(
                f"No room of the plan covers x = {x:g}, y = {y:g}; let its rooms fill its width and depth."
            )
    reached = {room.name for room in given.rooms if room.stair}
    if len(reached) != 1 or len(rooms) < 2:
        raise InputError("A plan needs one stair, and a room beside it; give exactly one room stair = true.")
    for _ in rooms:
        reached |= {
            name for room in given.rooms if reached & {room.name, *room.doors} for name in _joined(room, reached)
        }
    for name in (name for name in rooms if name not in reached):
        raise InputError(
            f'The plan\'s {name} cannot be reached from the stair; give it a door, as in doors = ["hall"].'
        )


def _joined(room: RoomEntry, reached: set[str]) -> tuple[str, ...]:
    """What is reached through a room that is, or that has a door to one that is."""
    return (room.name, *room.doors) if room.name in reached else (room.name,)


def _check_size(room: Room) -> None:
    narrow, long = np.sort(np.ptp(room.bounds, axis=0))
    if room.is_stair and (narrow < _SMALLEST_STAIR[0] or long < _SMALLEST_STAIR[1]):
        least = " by ".join(f"{side:g}" for side in _SMALLEST_STAIR)
        raise InputError(f"The plan's {room.name} measures {narrow:.2g} by {long:.2g} m; a stair needs {least} m.")
    if narrow < _SMALLEST_ROOM:
        raise InputError(
            f"In this building the {room.name} would be {max(narrow, 0):.2g} m across, under {_SMALLEST_ROOM:g} m; "
            "raise building.width or building.depth."
        )


def _partitions(rooms: list[Room], doors: set[frozenset[str]], plan: Plan) -> Iterator[Wall]:
    for first, second in combinations(rooms, 2):
        low, high = np.maximum(first.bounds[0], second.bounds[0]), np.minimum(first.bounds[1], second.bounds[1])
        across, names = int(np.abs(high - low).argmin()), (first.name, second.name)
        meets = abs(high[across] - low[across]) < 1e-6 and high[1 - across] - low[1 - across] > 1e-6
        wall = Wall(across, float(low[across]), float(low[1 - across]), float(high[1 - across]), names)
        if frozenset(names) in doors:
            stretches = [own for own in _clear_stretches(wall, plan) if own[1] - own[0] >= DOOR] if meets else []
            if not stretches:
                raise InputError(
                    f"There is no room for a door between the {names[0]} and the {names[1]}; "
                    f"let them share {DOOR + 2 * _PIER:g} m of wall that is clear of the columns."
                )
            start = stretches[0][0]  # near a corner, which leaves the rest of the wall to the furniture
            kind: Literal["door", "doorway"] = "door" if first.is_stair or second.is_stair else "doorway"
            yield replace(wall, openings=(Opening(kind, start, start + DOOR),))
        elif meets:
            yield wall


def _facades(room: Room, plan: Plan) -> Iterator[Wall]:
    for (across, end), side in _SIDES.items():
        edge = float(room.bounds[end, across])
        if abs(edge) > plan.half_sides[across] - 1e-6:
            start, stop = room.bounds[:, 1 - across].tolist()
            wall = Wall(across, edge - np.sign(edge) * THICKNESS / 2, start, stop, (room.name,), side=side)
            yield replace(wall, openings=tuple(_windows(wall, plan)))


def _windows(wall: Wall, plan: Plan) -> Iterator[Opening]:
    for start, end in _clear_stretches(wall, plan):
        if end - start >= DOOR:
            width = min(WINDOW, end - start)
            for low, high in pairwise(
                np.linspace(start, end, max(1, int((end - start) / (WINDOW + 0.4))) + 1).tolist()
            ):
                yield Opening("window", (low + high - width) / 2, (low + high + width) / 2)


def _clear_stretches(wall: Wall, plan: Plan) -> list[tuple[float, float]]:
    """Of its length, away from its ends and from the columns in it or before it."""
    near = (plan.columns[:, 0, wall.across] < wall.middle + 0.4) & (plan.columns[:, 1, wall.across] > wall.middle - 0.4)
    blocked = sorted(
        (low, high)
        for low, high in plan.columns[near][:, :, 1 - wall.across].tolist()
        if high > wall.start and low < wall.end
    )
    ends = [wall.start, *(edge for column in blocked for edge in column), wall.end]
    return [(start + _PIER, end - _PIER) for start, end in zip(ends[::2], ends[1::2], strict=True)]
