"""Masses joined by links: their matrices, and their modes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from physics.errors import InputError
from physics.units import Floats


@dataclass(frozen=True)
class Modes:
    omegas: Floats  # (modes,) rad/s, slowest first
    shapes: Floats  # (freedoms, modes), scaled so that shapesᵀ·M·shapes = 1

    def damping(self, masses: Floats, ratio: float) -> Floats:
        """The matrix that gives every mode that ratio."""
        inertias = masses[:, None] * self.shapes
        return (inertias * (2 * ratio * self.omegas)) @ inertias.T


def stretches(supports: Sequence[int]) -> Floats:
    """From the levels' displacements to the links' drifts. A support of −1 is the ground."""
    matrix = np.eye(len(supports) + 1)[:-1]  # the last column is the ground's
    matrix[range(len(supports)), supports] = -1
    return matrix[:, :-1]


def link_matrix(links: Floats, supports: Sequence[int] | None = None) -> Floats:
    """The stiffness or damping matrix of links, which by default form a chain."""
    drifts = stretches(range(-1, len(links) - 1) if supports is None else supports)
    return (drifts.T * links) @ drifts


def modes_of(masses: Floats, links: Floats, supports: Sequence[int] | None = None) -> Modes:
    return solved_modes(masses, link_matrix(links, supports))


def solved_modes(masses: Floats, stiffness: Floats) -> Modes:
    root = np.sqrt(masses)
    squares, vectors = np.linalg.eigh(stiffness / np.outer(root, root))
    if squares[0] < 1e-12 * squares[-1]:
        raise InputError("building.masses and building.stiffnesses differ too widely to solve; bring them closer.")
    return Modes(np.sqrt(squares), vectors / root[:, None])
