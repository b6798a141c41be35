"""Coloured triangle meshes with outlines, built from a few shapes with plain arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from physics.units import Floats
from scenes.theme import Colour, rgb

Indices = NDArray[np.int64]


@dataclass(frozen=True)
class Mesh:
    points: Floats  # (points, 3)
    normals: Floats  # (points, 3); zero where the light makes no difference
    colours: Floats  # (points, 3) from 0 to 1
    triangles: Indices  # (triangles, 3)
    edges: Indices  # (edges, 2): drawn as lines
    uvs: Floats | None = None  # (points, 2), of a mesh that carries a picture

    @property
    def texture_coordinates(self) -> Floats:
        """Its own, or else each point's place in metres as seen along the axis that its face is nearest to."""
        if self.uvs is not None:
            return self.uvs
        across = np.array([(1, 2), (0, 2), (0, 1)])[np.abs(self.normals).argmax(axis=1)]
        return np.take_along_axis(self.points, across, axis=1)

    def moved(self, offset: ArrayLike) -> Self:
        return replace(self, points=self.points + np.asarray(offset))

    def turned(self, rotation: Floats) -> Self:
        return replace(self, points=self.points @ rotation.T, normals=self.normals @ rotation.T)

    def widened(self, factor: float) -> Self:
        return replace(self, points=self.points * (factor, factor, 1))

    def widened_along_x(self, factor: float) -> Self:
        return replace(self, points=self.points * (factor, 1, 1))

    def subset(self, points: Indices) -> "Mesh":
        """Those points alone, with nothing between them."""
        uvs = None if self.uvs is None else self.uvs[points]
        return Mesh(self.points[points], self.normals[points], self.colours[points], _NO_TRIANGLES, _NO_EDGES, uvs)

    def without_edges(self) -> Self:
        return replace(self, edges=_NO_EDGES)

    def unlit(self) -> Self:
        return replace(self, normals=np.zeros_like(self.normals))


_NO_EDGES, _NO_TRIANGLES = np.zeros((0, 2), dtype=np.int64), np.zeros((0, 3), dtype=np.int64)
EMPTY = Mesh(np.zeros((0, 3)), np.zeros((0, 3)), np.zeros((0, 3)), _NO_TRIANGLES, _NO_EDGES)


def join(parts: Iterable[Mesh]) -> Mesh:
    """The result has no texture coordinates of its own."""
    meshes = [EMPTY, *parts]
    starts = np.cumsum([0, *(len(mesh.points) for mesh in meshes[:-1])])
    return Mesh(
        np.concatenate([mesh.points for mesh in meshes]),
        np.concatenate([mesh.normals for mesh in meshes]),
        np.concatenate([mesh.colours for mesh in meshes]),
        np.concatenate([mesh.triangles + start for mesh, start in zip(meshes, starts, strict=True)]),
        np.concatenate([mesh.edges + start for mesh, start in zip(meshes, starts, strict=True)]),
    )


def _coloured(points: Floats, normals: Floats, colour: Colour, triangles: Indices, edges: Indices) -> Mesh:
    return Mesh(points, normals, np.broadcast_to(rgb(colour), points.shape), triangles, edges)


def _unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.sqrt((vectors**2).sum(axis=-1, keepdims=True)), 1e-12)


def _cross(a: Floats, b: Floats) -> Floats:
    return a[..., [1, 2, 0]] * b[..., [2, 0, 1]] - a[..., [2, 0, 1]] * b[..., [1, 2, 0]]  # np.cross is slow


@cache
def _fan(corners: int) -> tuple[Indices, Indices]:
    ring = np.arange(corners)
    return np.column_stack([0 * ring[2:], ring[1:-1], ring[2:]]), np.column_stack([ring, np.roll(ring, -1)])


def faces(corners: ArrayLike, colour: Colour) -> Mesh:
    """Flat convex polygons, (faces, corners, 3), each anticlockwise as seen from outside."""
    polygons = np.asarray(corners, dtype=float)
    count, size, _ = polygons.shape
    normals = _unit(_cross(polygons[:, 1] - polygons[:, 0], polygons[:, size // 2 + 1] - polygons[:, 0]))
    starts = size * np.arange(count)[:, None, None]
    triangles, edges = ((starts + pattern).reshape(-1, pattern.shape[1]) for pattern in _fan(size))
    return _coloured(polygons.reshape(-1, 3), np.repeat(normals, size, axis=0), colour, triangles, edges)


def sheet(grid: ArrayLike, colour: Colour, normal: ArrayLike = (0, 0, 0)) -> Mesh:
    """A surface through (rows, columns, 3) points, outlined along its border. Colours may be given a point."""
    points = np.asarray(grid, dtype=float)
    index = np.arange(points.shape[0] * points.shape[1]).reshape(points.shape[:2])
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    triangles = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
    border = np.concatenate([index[0, :-1], index[:-1, -1], index[-1, :0:-1], index[:0:-1, 0]])
    normals, colours = (
        np.broadcast_to(values, points.shape).reshape(-1, 3)
        for values in (np.asarray(normal, dtype=float), rgb(colour))
    )
    return Mesh(points.reshape(-1, 3), normals, colours, triangles, border[_fan(len(border))[1]])


def prism(bottom: ArrayLike, top: ArrayLike, colour: Colour) -> Mesh:
    """The solid between two convex rings of corners, anticlockwise as seen from beyond `top`."""
    low, high = np.asarray(bottom, dtype=float), np.asarray(top, dtype=float)
    following = _fan(len(low))[1][:, 1]
    sides = np.stack([low, low[following], high[following], high], axis=1)
    return join([faces(sides, colour), faces([high, low[::-1]], colour)])


_SQUARE = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]])
_CUBE = prism(_SQUARE, np.add(_SQUARE, (0, 0, 1)), "#000000")


def box(x: Sequence[float], y: Sequence[float], z: Sequence[float], colour: Colour) -> Mesh:
    """Between the two given values of each coordinate."""
    low, high = np.sort([x, y, z]).T
    return _coloured(low + _CUBE.points * (high - low), _CUBE.normals, colour, _CUBE.triangles, _CUBE.edges)


def post(x: Sequence[float], y: Sequence[float], levels: Floats, colour: Colour) -> Mesh:
    """An upright box without ends, with a row of points at each level so that it can bend."""
    corners = [(x[0], y[0]), (x[1], y[0]), (x[1], y[1]), (x[0], y[1]), (x[0], y[0])]
    normals = [(0, -1, 0), (1, 0, 0), (0, 1, 0), (-1, 0, 0)]
    return join(upright(corners[side], corners[side + 1], levels, colour, normals[side]) for side in range(4))


def upright(start: Sequence[float], end: Sequence[float], levels: Floats, colour: Colour, normal: ArrayLike) -> Mesh:
    """A vertical strip between two places in plan, with a row of points at each level."""
    grid = np.empty((len(levels), 2, 3))
    grid[:, :, :2], grid[:, :, 2] = (start, end), np.asarray(levels)[:, None]
    return sheet(grid, colour, normal)


def cylinder(
    start: ArrayLike,
    end: ArrayLike,
    radius: float,
    colour: Colour,
    *,
    tip: float | None = None,
    sides: int = 16,
) -> Mesh:
    """Smoothly shaded. With `tip`, it tapers to that radius at its end."""
    first, last = np.asarray(start, dtype=float), np.asarray(end, dtype=float)
    axis = _unit(last - first)
    across = _unit(_cross(np.array([0.0, 1, 0]) if abs(axis[1]) < 0.9 else np.array([1.0, 0, 0]), axis))
    angles = np.linspace(0, 2 * np.pi, sides + 1)[:, None]
    outward = np.cos(angles) * across + np.sin(angles) * _cross(axis, across)
    low, high = first + radius * outward, last + max(radius if tip is None else tip, 1e-4 * radius) * outward
    # The two lines along it are its outline in the side view.
    outline = np.array([[0, sides + 1], [sides // 2, sides // 2 + sides + 1]])
    return join([replace(sheet([low, high], colour, outward), edges=outline), faces([high[:-1], low[:0:-1]], colour)])


def lathe(profile: ArrayLike, colour: Colour, sides: int = 20, arc: tuple[float, float] = (0, 360)) -> Mesh:
    """Smoothly shaded, about z. `profile` (points, 2) holds radii and heights, from the bottom up."""
    radii, heights = np.asarray(profile, dtype=float).T
    angles = np.radians(np.linspace(*arc, sides + 1))
    outward, up = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles]), np.array([0, 0, 1])
    normals = np.gradient(heights)[:, None, None] * outward - np.gradient(radii)[:, None, None] * up
    return sheet(radii[:, None, None] * outward + heights[:, None, None] * up, colour, _unit(normals)).without_edges()


def ball(middle: ArrayLike, radius: float, colour: Colour, sides: int = 14) -> Mesh:
    angles = np.linspace(0, np.pi, sides // 2 + 2)
    return lathe(radius * np.column_stack([np.sin(angles), -np.cos(angles)]), colour, sides).moved(middle)


def wire(path: Floats, radius: float, colour: Colour, sides: int = 6) -> Mesh:
    """A round one, along a path that never runs in one odd direction, from which its rings are measured."""
    along = _unit(np.gradient(path, axis=0))
    across = _unit(_cross(along, np.array([0.9, 0.33, 0.28])))[:, None]
    angles = np.linspace(0, 2 * np.pi, sides + 1)[:, None]
    outward = np.cos(angles) * across + np.sin(angles) * _cross(along[:, None], across)
    return sheet(path[:, None] + radius * outward, colour, outward).without_edges()


def arrow(radius: float, colour: Colour) -> Mesh:
    """From x = 0 to 1, with its head from 0.5 on."""
    shaft = cylinder((0, 0, 0), (0.5, 0, 0), radius, colour, sides=8)
    return (
        join([shaft, cylinder((0.5, 0, 0), (1, 0, 0), 2.86 * radius, colour, tip=0, sides=8)]).unlit().without_edges()
    )


def segments(ends: ArrayLike, colour: Colour) -> Mesh:
    """Separate lines, (lines, 2, 3)."""
    points = np.asarray(ends, dtype=float).reshape(-1, 3)
    return _coloured(points, np.zeros_like(points), colour, _NO_TRIANGLES, np.arange(len(points)).reshape(-1, 2))


def polyline(points: ArrayLike, colour: Colour) -> Mesh:
    path = np.asarray(points, dtype=float)
    return segments(np.stack([path[:-1], path[1:]], axis=1), colour)


def dashed(start: ArrayLike, end: ArrayLike, dash: float, colour: Colour) -> Mesh:
    first, last = np.asarray(start, dtype=float), np.asarray(end, dtype=float)
    count = max(1, round(float(np.linalg.norm(last - first)) / (1.7 * dash)))
    shares = (np.arange(count)[:, None] + [0, 0.6]) / (count - 0.4)
    return segments(first + shares[:, :, None] * (last - first), colour)
