"""Rigid ground to drive over: stairs, a stepfield, or a user's mesh or height map. Each lies about its own middle."""

import csv
import math
import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import dropwhile
from pathlib import Path

import numpy as np

from physics.errors import InputError
from physics.files import decode, protect, read_bytes
from physics.meshes import MESH_EXTENSIONS, MOST_MESH_BYTES, read_mesh
from physics.rubble.parameters import Rubble, Stairs, Stepfield, Terrain
from physics.spreadsheets import Sheet
from physics.units import Floats
from physics.world.heights import heights_of
from physics.world.materials import CLEAR_GLASS, CONCRETE, TIMBER
from physics.world.shapes import Box, Prism, Shape

MOST_FACES, WIDEST = 10_000, 60.0  # m
_POSTS, _RIDGE = 12, 5  # along a pallet; units
_SHELL = 0.03  # m: the thickness given to each face of a mesh
_GUARD = 0.25  # m, of a wall over its course
_FOOTING = 0.05  # m under the ground
_MOST_POINTS = 16_000_000  # of a height map


@dataclass(frozen=True, eq=False)
class Course:
    shapes: tuple[Shape, ...]
    cautions: tuple[str, ...] = ()

    @cached_property
    def bounds(self) -> Floats:
        reach = np.abs(np.vstack([own.rings.reshape(-1, 3) for own in self.shapes])).max(axis=0)
        return np.array([reach * (-1, -1, 0), reach])

    def heights(self, x: Floats, y: Floats) -> Floats:
        return heights_of((own.rings for own in self.shapes), x, y)


def _between_walls(shapes: tuple[Shape, ...]) -> Course:
    """As in the test methods. Without them, a robot that dropped off the side would drive round, and pass."""
    x, y, z = Course(shapes).bounds[1].tolist()
    walls = (Box((-x, x), (side * y, side * (y + 0.02)), (0, z + _GUARD), CLEAR_GLASS) for side in (-1, 1))
    return Course((*shapes, *walls))


def course_of(rubble: Rubble) -> Course:
    if rubble.kind != "file":
        return _stairs(rubble.stairs) if rubble.kind == "stairs" else _stepfield(rubble.stepfield, rubble.seed)
    path = Path(str(rubble.file))
    return _from_a_file(path, path.stat().st_mtime_ns if path.exists() else 0, rubble.terrain)


@lru_cache(maxsize=4)
def _stairs(stairs: Stairs) -> Course:
    going, across = stairs.rise / math.tan(math.radians(stairs.angle)), (-stairs.width / 2, stairs.width / 2)
    reaches = stairs.width / 2 + going * np.arange(stairs.steps)[::-1]
    return _between_walls(
        tuple(
            Box((-own, own), across, (step * stairs.rise, (step + 1) * stairs.rise), TIMBER)
            for step, own in enumerate(reaches)
        )
    )


def post_heights(field: Stepfield, seed: int) -> Floats:
    """(along, across), in units."""
    along, across = np.indices((_POSTS * field.pallets, _POSTS))
    within, dice = along % _POSTS, np.random.RandomState(seed)
    slanting = np.where(along // _POSTS % 2, _POSTS - 1 - across, across)
    from_a_ridge = {"hill": np.abs(within - 5.5) - 0.5, "diagonal": np.abs(within - slanting), "flat": 9 + 0 * along}
    units = np.maximum(dice.randint(1, 4, along.shape), _RIDGE - from_a_ridge[field.pattern])
    units[[0, -1]] = units[[0, -1]].clip(max=2)  # so that it can be mounted from the ground
    for _ in range(2):
        padded = np.pad(units, 1, "edge")
        units = np.minimum(
            units, 2 + np.min([padded[2:, 1:-1], padded[:-2, 1:-1], padded[1:-1, 2:], padded[1:-1, :-2]], axis=0)
        )
    return units.astype(float)


@lru_cache(maxsize=4)
def _stepfield(field: Stepfield, seed: int) -> Course:
    units = post_heights(field, seed)
    x, y = ((np.arange(count + 1) - count / 2) * field.post for count in units.shape)
    return _between_walls(
        tuple(
            Box(x[i : i + 2], y[j : j + 2], (0, float(own) * field.unit), TIMBER)
            for (i, j), own in np.ndenumerate(units)
        )
    )


@lru_cache(maxsize=2)
def _from_a_file(path: Path, _version: int, terrain: Terrain) -> Course:
    return _from_a_mesh(path, terrain) if path.suffix.lower() in MESH_EXTENSIONS else _from_a_map(path, terrain)


def _from_a_mesh(path: Path, terrain: Terrain) -> Course:
    """Each face is a thin solid of its own, so a hollow stays hollow and a tunnel stays open."""
    faces = read_mesh(path) * terrain.scale
    faces = faces[..., [0, 2, 1]] * (1, -1, 1) if terrain.up == "y" else faces
    if len(faces) > MOST_FACES:
        raise InputError(f"{path.name} has {len(faces):,} triangles, past the limit of {MOST_FACES:,}; simplify it.")
    low, high = faces.min(axis=(0, 1)), faces.max(axis=(0, 1))
    if not 0.05 <= (size := float((high - low).max())) <= WIDEST:
        cure = "if it is in millimetres, set rubble.terrain.scale = 0.001" if size > 1 else "raise rubble.terrain.scale"
        raise InputError(f"{path.name} is {size:.4g} m across, and a terrain may be 0.05 to {WIDEST:g}; {cure}.")
    faces = faces - np.append((low + high)[:2] / 2, low[2])
    normals = np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0])
    if (normals[:, 2] * (1 + faces[..., 2].mean(axis=1))).sum() < 0:  # it is inside out
        faces, normals = faces[:, ::-1], -normals
    areas = np.linalg.norm(normals, axis=1)
    longest = np.linalg.norm(faces - np.roll(faces, 1, axis=1), axis=2).max(axis=1)
    solid = areas > 1e-4 * longest + 1e-9
    if not solid.any():
        raise InputError(f"{path.name} has no face of any size; export it again.")
    inward = -_SHELL * normals[solid] / areas[solid, None]
    shapes = tuple(
        Prism(np.array([face + way, face]), CONCRETE) for face, way in zip(faces[solid], inward, strict=True)
    )
    upended = terrain.up == "z" and high[2] - low[2] > 3 * (high[1] - low[1])
    return Course(
        shapes,
        (f"{path.name} is far taller than it is wide; if y is its upright, set rubble.terrain.up = y.",)
        * bool(upended),
    )


def _from_a_map(path: Path, terrain: Terrain) -> Course:
    """As seen from above: rows run along x, and the first is the farthest in y."""
    if not terrain.length:
        raise InputError(
            f"{path.name} is taken as a height map, which does not say how long it is; set rubble.terrain.length."
        )
    heights = _pictured(path, terrain) if path.suffix.lower() == ".png" else _tabled(path) * terrain.scale
    heights, cautions = (heights - heights.min())[::-1].T, []
    if min(heights.shape) < 2 or not heights.max() <= WIDEST:
        raise InputError(
            f"{path.name} is no terrain; give two rows and columns or more, of heights in metres or by "
            "rubble.terrain.scale."
        )
    size = terrain.length * np.array([1, (heights.shape[1] - 1) / (heights.shape[0] - 1)])
    if (excess := 2 * math.prod(own - 1 for own in heights.shape) / MOST_FACES) > 1:
        from scipy import ndimage

        shape = [max(int((own - 1) / excess**0.5) + 1, 2) for own in heights.shape]
        places = np.meshgrid(
            *(np.linspace(0, old - 1, new) for old, new in zip(heights.shape, shape, strict=True)), indexing="ij"
        )
        heights = ndimage.map_coordinates(ndimage.uniform_filter(heights, int(excess**0.5)), places, order=1)
        cautions.append(
            f"{path.name} is finer than a terrain can be, so it is averaged to {shape[0]} by {shape[1]} points."
        )
    x, y = np.meshgrid(
        *(np.linspace(-side / 2, side / 2, count) for side, count in zip(size, heights.shape, strict=True)),
        indexing="ij",
    )
    grid = np.stack([x, y, heights], axis=-1)
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    tops = np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3, 3)
    tops = tops[tops[..., 2].max(axis=1) > 1e-4]
    if not len(tops):
        raise InputError(f"{path.name} is flat; give a height map with some relief.")
    return Course(
        tuple(Prism(np.array([top * (1, 1, 0) - (0, 0, _FOOTING), top]), CONCRETE) for top in tops), tuple(cautions)
    )


def _pictured(path: Path, terrain: Terrain) -> Floats:
    import av  # which reads a picture of 16 bits whole

    if not terrain.height:
        raise InputError(f"{path.name} does not say how high its white is; set rubble.terrain.height.")
    try:
        (frame,) = av.CodecContext.create("png", "r").decode(av.Packet(read_bytes(protect(path), MOST_MESH_BYTES)))
    except (av.FFmpegError, ValueError) as error:
        raise (
            error if isinstance(error, InputError) else InputError(f"{path.name} is not a PNG picture; save it again.")
        ) from None
    if frame.width * frame.height > _MOST_POINTS:
        raise InputError(f"{path.name} has more than {_MOST_POINTS:,} pixels; shrink it.")
    return np.asarray(frame.to_ndarray(format="gray16le") / 65_535 * terrain.height)


def _is_a_title(line: str) -> bool:
    """And not a row of heights with a bad one among them."""
    words = re.findall(r"[^\s,;\"]+", line)
    numbers = sum(bool(re.fullmatch(r"[-+−]?[\d.]+([eE][-+]?\d+)?", own)) for own in words)
    return numbers < max(2, len(words) / 2) and numbers < len(words)


def _tabled(path: Path) -> Floats:
    lines = dict(enumerate((decode(read_bytes(protect(path), MOST_MESH_BYTES // 10)) or "").splitlines(), 1))
    lines = {at: line.strip() for at, line in lines.items() if re.search(r"\d", line)}
    lines = dict(dropwhile(lambda own: _is_a_title(own[1]), lines.items()))
    first = next(iter(lines.values()), "")
    separator = next((own for own in ("\t", ";", ", ", " ") if own in first), ",")[0]
    cells = (next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines.values())
    rows = {at: [*map(str.strip, row[: -1 if row[-1] == "" else None])] for at, row in zip(lines, cells, strict=True)}
    if len(widths := {len(own) for own in rows.values()}) != 1:
        raise InputError(
            f"{path.name} is not a grid of heights with rows of one length; give that, a PNG, or an STL or OBJ mesh."
        )
    columns = range(widths.pop())
    sheet = Sheet(path.name, [f"column {own + 1}" for own in columns], {at: [*own] for at, own in rows.items()})
    return np.transpose(sheet.numbers(columns))
