"""Orientations. A quaternion is (w, x, y, z), and a pose is a position followed by one."""

import math

import numpy as np

from physics.units import Floats

UPRIGHT = (1.0, 0.0, 0.0, 0.0)


def matrices_of(quaternions: Floats) -> Floats:
    """(..., 3, 3) rotations from unit quaternions, (..., 4)."""
    if np.ndim(quaternions) == 1:  # several times a tick, where moving axes would cost more than all the rest
        w, x, y, z = quaternions
        cross = np.array([[0 * w, -z, y], [z, 0 * w, -x], [-y, x, 0 * w]])
        return np.eye(3) + 2 * w * cross + 2 * cross @ cross
    w, x, y, z = np.moveaxis(quaternions, -1, 0)
    cross = np.moveaxis(np.array([[0 * w, -z, y], [z, 0 * w, -x], [-y, x, 0 * w]]), (0, 1), (-2, -1))
    return np.eye(3) + 2 * w[..., None, None] * cross + 2 * cross @ cross


def rotation(axis: int, degrees: float) -> Floats:
    """Anticlockwise about x, y or z (0, 1 or 2)."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    first, second = (axis + 1) % 3, (axis + 2) % 3
    matrix = np.eye(3)
    matrix[first, first] = cos
    matrix[first, second] = -sin
    matrix[second, first] = sin
    matrix[second, second] = cos
    return matrix


def facing(yaw: Floats) -> Floats:
    """(..., 4): upright, and turned anticlockwise by `yaw` radians."""
    return np.stack([np.cos(yaw / 2), 0 * yaw, 0 * yaw, np.sin(yaw / 2)], axis=-1)


def yawed(pose: Floats, yaw: float) -> Floats:
    """A pose, turned anticlockwise by `yaw` radians about the upright through the origin."""
    (w, x, y, z), cos, sin = pose[3:], np.cos(yaw / 2), np.sin(yaw / 2)
    orientation = cos * pose[3:] + sin * np.array([-z, -y, x, w])
    return np.append(rotation(2, np.degrees(yaw)) @ pose[:3], orientation)
