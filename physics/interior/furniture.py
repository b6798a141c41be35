"""Pieces of furniture, from their data to bodies."""

import difflib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import product
from pathlib import Path
from typing import Any, Self

import numpy as np

from physics.errors import listing
from physics.files import read_toml
from physics.rotations import facing, rotation
from physics.units import Floats
from physics.world.body import Body, Inertia, Mover
from physics.world.materials import MATERIALS
from physics.world.shapes import Box, Cylinder, Ellipsoid, Shape

ROLLING = 0.03  # the resistance of free castors, which swivel and so roll any way
Size = tuple[float, float, float]


@dataclass(frozen=True)
class Piece:
    kind: str
    size: Size  # m: its width, depth and height
    mass: float  # kg
    com_height: float  # m
    friction: float  # with any castors locked
    solid: tuple[str, ...]
    detail: tuple[str, ...] = ()
    companions: tuple[tuple[str, float, float, float, float], ...] = ()  # on it, or beside it
    tall: bool = False
    castors: bool = False
    free: bool = False  # it stands away from the walls
    hangs: bool = False
    strong: bool = False  # a falling floor does not crush it
    machine: bool = False  # it is bolted down, and has one size
    scale: Size = (1.0, 1.0, 1.0)  # from its data's size

    def resized(self, width: float | None, depth: float | None, height: float | None) -> Self:
        """Its mass follows its volume, and its centre of mass its height."""
        size = (width or self.size[0], depth or self.size[1], height or self.size[2])
        x, y, z = (new / old for new, old in zip(size, self.size, strict=True))
        return replace(self, size=size, scale=(x, y, z), mass=self.mass * x * y * z, com_height=self.com_height * z)

    @property
    def has_a_load(self) -> bool:
        """Whether something usually stands on its top."""
        return any(z > self.size[2] / self.scale[2] - 1e-6 for _, _, _, z, _ in self.companions)


@dataclass(frozen=True)
class Placed:
    """A piece, where it starts: in metres from its floor's middle, and in degrees anticlockwise."""

    name: str
    piece: Piece
    x: float
    y: float
    heading: float = 0.0
    z: float = 0.0
    anchored: bool = False

    @property
    def footprint(self) -> Floats:
        """(4, 2): its corners in plan."""
        corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * self.piece.size[:2] / 2
        return corners @ rotation(2, self.heading)[:2, :2].T + (self.x, self.y)

    def with_companions(self, beside: bool = True) -> Iterator["Placed"]:
        """Itself and what stands on it, and also what stands beside it."""
        yield self
        counts = Counter[str]()
        for kind, x, y, z, heading in self.piece.companions:
            counts[kind] += 1
            if z or beside:
                along, across, up = rotation(2, self.heading) @ np.multiply((x, y, z), self.piece.scale)
                # What fills a shelf grows with it; a monitor on a longer desk does not.
                inside = 0 < z < self.piece.size[2] / self.piece.scale[2] - 1e-6
                piece = pieces()[kind].resized(*np.multiply(pieces()[kind].size, self.piece.scale if inside else 1))
                name = f"{kind} {counts[kind]} of {self.name}"
                yield Placed(name, piece, self.x + along, self.y + across, self.heading + heading, self.z + up)

    def body(self, elevation: float, carrier: str, group: str) -> Body:
        piece, (width, depth, height) = self.piece, self.piece.size
        # A bare block has the inertia of a uniform one that is twice as high as its centre of mass, as the rover has.
        bare = len(piece.solid) == 1 and not piece.companions
        sides = np.array([width, depth, 2 * piece.com_height if bare else height])
        return Body(
            self.name,
            _shapes(piece.solid, piece.scale),
            (self.x, self.y, elevation + self.z),
            facing(np.radians(self.heading)),
            Mover.CARRIER if self.anchored or piece.machine else Mover.OWN_SOLVER if piece.hangs else Mover.CONTACT,
            carrier,
            group,
            piece.friction,
            inertia=Inertia(piece.mass, (0, 0, piece.com_height), piece.mass * (sides @ sides - sides**2) / 12),
            detail=_shapes(piece.detail, piece.scale),
            kind=piece.kind,
        )


@cache
def pieces() -> dict[str, Piece]:
    return {kind: _piece(kind, data) for kind, data in read_toml(Path(__file__).with_suffix(".toml"), 1).items()}


def nearest_kinds(wrong: str) -> str:
    """The end of a sentence about a kind that is not known. Many have like names, so it offers several."""
    nearest = difflib.get_close_matches(wrong, pieces(), cutoff=0.45)
    return f"did you mean {listing(nearest)}?" if nearest else f"choose {listing(pieces())}."


def _piece(kind: str, data: dict[str, Any]) -> Piece:
    lists: dict[str, Any] = {key: tuple(data.pop(key, ())) for key in ("size", "solid", "detail")}
    companions, middle = tuple(map(tuple, data.pop("with", ()))), data.pop("com_height", lists["size"][2] / 2)
    return Piece(kind, com_height=middle, companions=companions, **lists, **data)


@lru_cache(maxsize=256)
def _shapes(lines: tuple[str, ...], scale: Size) -> tuple[Shape, ...]:
    return tuple(shape for line in lines for shape in _shapes_in(line, np.array(scale)))


def _shapes_in(line: str, scale: Floats) -> Iterator[Shape]:
    line, _, repeat = line.partition(" up ")
    kind, name, *words = line.split()
    mirrors = words.pop() if words[-1].isalpha() else ""
    numbers = np.array(words, dtype=float)
    material = MATERIALS[name.replace("-", " ")]
    count, step = (repeat or "1 0").split()
    for x, y, level in product(*((1, -1) if axis in mirrors else (1,) for axis in "xy"), range(int(count))):
        factors, rise = scale * (x, y, 1), np.array([0, 0, level * float(step) * scale[2]])
        if kind == "box":
            along, across, up = numbers.reshape(3, 2) * factors[:, None] + rise[:, None]
            yield Box(along, across, up, material)
        elif kind == "ball":
            yield Ellipsoid(numbers[:3] * factors + rise, numbers[3:] * scale, material)
        else:
            start, end = (np.append(numbers[:2], z) * factors + rise for z in numbers[2:4])
            radius, *tip = (numbers[4:] * scale[:2].min()).tolist()
            yield Cylinder(start, end, radius, material, *tip)
