"""The world's shapes as triangles. Like shapes are made together, since a pile has thousands."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from physics.units import Floats
from physics.world.body import Body
from physics.world.shapes import Box, Cylinder, Ellipsoid, Shape
from scenes.geometry import mesh
from scenes.geometry.mesh import Indices, Mesh

_WHITE = "#ffffff"
_MANY = 100  # balls, from which each has only twenty faces


@dataclass(frozen=True)
class Tessellation:
    mesh: Mesh  # white, with each point in its own body's axes
    body_of: Indices  # (points,)
    shape_of: Indices  # (points,), among all the bodies' shapes in turn


def tessellated(bodies: Sequence[Body], rows: int) -> Tessellation:
    """A box that is clamped between two floors gets so many rows of points, so that it can bend."""
    shapes = [(shape, bool(body.span and body.span.curve == "clamped")) for body in bodies for shape in body.drawn]
    owners = np.repeat(np.arange(len(bodies)), [len(body.drawn) for body in bodies])
    pieces = list(_pieces(shapes, rows))
    shape_of = np.concatenate([np.zeros(0, np.int64), *(own for _, own in pieces)])
    return Tessellation(mesh.join(piece for piece, _ in pieces), owners[shape_of], shape_of)


def _pieces(shapes: Sequence[tuple[Shape, bool]], rows: int) -> Iterator[tuple[Mesh, Indices]]:
    prisms: dict[int, list[tuple[int, Floats]]] = {}
    balls: list[tuple[int, Ellipsoid]] = []
    rings_of, single = cache(lambda shape: shape.rings), cache(_single)  # storeys share their shapes
    for index, (shape, bends) in enumerate(shapes):
        if isinstance(shape, Ellipsoid):
            balls.append((index, shape))
        elif isinstance(shape, Cylinder) or (bends and isinstance(shape, Box)):
            own = single(shape, rows)
            yield own, np.full(len(own.points), index)
        else:
            prisms.setdefault(rings_of(shape).shape[1], []).append((index, rings_of(shape)))
    for group in prisms.values():
        yield from _prisms(np.array([index for index, _ in group]), np.array([rings for _, rings in group]))
    if balls:
        yield _ellipsoids(np.array([index for index, _ in balls]), [shape for _, shape in balls])


def _single(shape: Box | Cylinder, rows: int) -> Mesh:
    if isinstance(shape, Box):
        x, y, (foot, head) = shape.bounds.T
        return mesh.post(x, y, np.linspace(foot, head, rows), _WHITE)
    sides = 16 if shape.radius > 0.2 else 8 if shape.radius > 0.02 else 4
    return mesh.cylinder(shape.start, shape.end, shape.radius, _WHITE, tip=shape.tip, sides=sides)


def _prisms(indices: Indices, rings: Floats) -> Iterator[tuple[Mesh, Indices]]:
    low, high, corners = rings[:, 0], rings[:, 1], rings.shape[2]
    sides = np.stack([low, np.roll(low, -1, axis=1), np.roll(high, -1, axis=1), high], axis=2)
    yield mesh.faces(sides.reshape(-1, 4, 3), _WHITE), np.repeat(indices, 4 * corners)
    yield (
        mesh.faces(np.stack([high, low[:, ::-1]], axis=1).reshape(-1, corners, 3), _WHITE),
        np.repeat(indices, 2 * corners),
    )


def _ellipsoids(indices: Indices, shapes: Sequence[Ellipsoid]) -> tuple[Mesh, Indices]:
    pattern = _icosahedron() if len(shapes) > _MANY else mesh.ball((0, 0, 0), 1, _WHITE, 10)
    middles, radii = (
        np.array(values, dtype=float)[:, None]
        for values in zip(*((own.middle, own.radii) for own in shapes), strict=True)
    )
    points, normals = (pattern.points * radii + middles).reshape(-1, 3), (pattern.normals / radii).reshape(-1, 3)
    triangles = pattern.triangles + len(pattern.points) * np.arange(len(shapes))[:, None, None]
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    joined = Mesh(points, normals, np.ones_like(points), triangles.reshape(-1, 3), mesh.EMPTY.edges)
    return joined, np.repeat(indices, len(pattern.points))


@cache
def _icosahedron() -> Mesh:
    """Shaded as the ball of radius 1 whose volume it has."""
    from scipy.spatial import ConvexHull

    golden = (1 + 5**0.5) / 2
    normals = np.array([np.roll((0, a, b * golden), turn) for turn in range(3) for a in (-1, 1) for b in (-1, 1)])
    normals /= np.hypot(1, golden)
    triangles = ConvexHull(normals).simplices.astype(np.int64)
    inside_out = np.linalg.det(normals[triangles]) < 0
    triangles[inside_out] = triangles[inside_out, ::-1]
    return replace(mesh.EMPTY, points=1.18 * normals, normals=normals, triangles=triangles)
