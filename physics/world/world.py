"""The world at rest: x and y in plan from the building's middle, and z up from the ground, in metres."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from physics.errors import unknown_name
from physics.rotations import rotation
from physics.units import Floats
from physics.world.body import Body

# The groups of bodies that the scenario's own tables make.
FRAME = "frame"
DEVICES = "devices"
SLOPE = "slope"
RUBBLE = "rubble"
COLUMN = "column"
PEOPLE = "people"
ROBOTS = "robots"
PARTITIONS, FACADE, CONTENTS = "partitions", "facade", "contents"
COURSE = "course"  # stairs, a stepfield, or a terrain from a file
RUIN = "ruin"  # the pieces of a building that has fallen


def facade_group(side: str) -> str:
    return f"{FACADE}: {side}"


def ruin_group(side: str, storey: int) -> str:
    """Of the pieces of that facade."""
    return f"{RUIN}: {side} of storey {storey}"


def contents_group(floor: int) -> str:
    return f"{CONTENTS}: floor {floor}"


@dataclass(frozen=True, eq=False)
class Area:
    middle: Floats  # (3,), on the ground
    bounds: Floats  # (2, 3): its low and high corners, from that middle

    @property
    def corners(self) -> Floats:
        return self.middle + np.array(list(itertools.product(*self.bounds.T)))


@dataclass(frozen=True, eq=False)
class Station:
    """Where a robot starts, and the surface under it."""

    floor: int
    home: Floats  # (3,)
    edges: Floats  # (2, 2): the surface's low and high corners, in its own axes and from `home`; they may be infinite
    slope_deg: float | None = None  # of the fallen slab, if it stands on that
    takes_the_stairs: bool = False  # then it goes with whichever floors it is between

    @cached_property
    def surface(self) -> Floats:
        """Columns: up the slope, across it, and away from it."""
        return rotation(1, -(self.slope_deg or 0.0))


@dataclass(frozen=True, eq=False)
class World:
    bodies: tuple[Body, ...]
    stations: Mapping[str, Station] = field(default_factory=dict)  # by each robot's name
    areas: Mapping[str, Area] = field(default_factory=dict)  # building and yard; and slope, rubble or lane, if any
    furnished: tuple[int, ...] = ()  # the floors that have rooms
    cautions: tuple[str, ...] = ()  # on what could not be placed as it was asked for

    @cached_property
    def contents(self) -> dict[int, tuple[Body, ...]]:
        """The furniture and the items of each floor that has any."""
        groups = self.groups.items()
        return {int(name.split()[-1]): bodies for name, bodies in groups if name.startswith(CONTENTS)}

    @cached_property
    def groups(self) -> dict[str, tuple[Body, ...]]:
        groups: dict[str, list[Body]] = {}
        for body in self.bodies:
            groups.setdefault(body.group, []).append(body)
        return {name: tuple(bodies) for name, bodies in groups.items()}

    @cached_property
    def _by_name(self) -> dict[str, Body]:
        return {body.name: body for body in self.bodies}

    def body(self, name: str) -> Body:
        if name not in self._by_name:
            raise unknown_name("body", name, self._by_name)
        return self._by_name[name]
