"""Small vectors and rotations for compiled loops, as tuples, which cost no allocation."""

import numpy as np

from physics.compiling import helper
from physics.units import Floats

Vector = tuple[float, float, float]
Axes = tuple[Vector, Vector, Vector]  # a body's own x, y and z


@helper(fastmath=True)
def vector(values: Floats, start: int) -> Vector:
    return values[start], values[start + 1], values[start + 2]


@helper(fastmath=True)
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@helper(fastmath=True)
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@helper(fastmath=True)
def plus(a: Vector, b: Vector, times: float) -> Vector:
    return a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]


@helper(fastmath=True)
def unit(a: Vector) -> Vector:
    scale = 1 / np.sqrt(dot(a, a))
    return a[0] * scale, a[1] * scale, a[2] * scale


@helper(fastmath=True)
def into(axes: Axes, a: Vector) -> Vector:
    return dot(axes[0], a), dot(axes[1], a), dot(axes[2], a)


@helper(fastmath=True)
def out_of(axes: Axes, a: Vector) -> Vector:
    x, y, z = axes
    return dot((x[0], y[0], z[0]), a), dot((x[1], y[1], z[1]), a), dot((x[2], y[2], z[2]), a)


@helper(fastmath=True)
def axes_of(quaternion: Floats) -> Axes:
    w, x, y, z = quaternion[0], quaternion[1], quaternion[2], quaternion[3]
    return (
        (1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)),
        (2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)),
        (2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)),
    )


@helper(fastmath=True)
def turn(quaternion: Floats, spin: Vector, time: float) -> None:
    """By a spin in the body's own axes, for a short time."""
    w, own = quaternion[0], vector(quaternion, 1)
    across = cross(own, spin)
    quaternion[0] -= time / 2 * dot(own, spin)
    for axis in range(3):
        quaternion[1 + axis] += time / 2 * (w * spin[axis] + across[axis])
    scale = 1 / np.sqrt(quaternion[0] ** 2 + dot(vector(quaternion, 1), vector(quaternion, 1)))
    for part in range(4):
        quaternion[part] *= scale
