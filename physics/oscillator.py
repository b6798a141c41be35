"""The damped oscillator on moving ground.

    x″ + 2ζωx′ + ω²x = −a(t)

x is the displacement relative to the ground, ω the natural frequency in rad/s, ζ the damping ratio and a the
ground's acceleration. While a is linear in time, the state after a step is a fixed linear function of the state
before it and of a at the step's two ends. Stepping with that function has no error at any step size.
"""

import numpy as np

from physics.compiling import checkpoint, helper, kernel
from physics.units import Floats

_SERIES_TERMS = 30


def step_matrices(omegas: Floats, damping: float, dts: Floats) -> Floats:
    """For each ω and its step, the (2, 4) matrix from (x, x′, a at the start, a at the end) to the next (x, x′).

    It sums the solution's Taylor series to rounding error. The closed form loses most of its digits when ω·dt
    is small, and needs other branches at critical damping.
    """
    matrices = np.empty((len(omegas), 2, 4))
    _sum_series(omegas, float(damping), dts, matrices)
    return matrices


@kernel()
def _sum_series(omegas: Floats, damping: float, dts: Floats, matrices: Floats) -> None:
    for k in range(len(omegas)):
        omega, dt = omegas[k], dts[k]
        pieces = int(omega * dt * max(1.0, 2 * damping)) + 1
        h = dt / pieces
        checkpoint(k, len(omegas), 500 * pieces)
        for column in range(4):
            x, v, start, end = 1.0 * (column == 0), 1.0 * (column == 1), 1.0 * (column == 2), 1.0 * (column == 3)
            slope = (end - start) / dt
            for piece in range(pieces):
                lower, upper, weight = x, v, 1.0
                for order in range(1, _SERIES_TERMS):
                    force = start + slope * piece * h if order == 1 else slope if order == 2 else 0.0
                    lower, upper = upper, -force - 2 * damping * omega * upper - omega * omega * lower
                    weight *= h / order
                    x += weight * lower
                    v += weight * upper
            matrices[k, 0, column], matrices[k, 1, column] = x, v


@helper()
def advance(matrix: Floats, x: float, v: float, start: float, end: float) -> tuple[float, float]:
    return (
        matrix[0, 0] * x + matrix[0, 1] * v + (matrix[0, 2] * start + matrix[0, 3] * end),
        matrix[1, 0] * x + matrix[1, 1] * v + (matrix[1, 2] * start + matrix[1, 3] * end),
    )


def respond(omega: float, damping: float, dt: float, ground: Floats) -> tuple[Floats, Floats]:
    """x and x′ from rest, at the samples of the ground's acceleration."""
    x, v = np.zeros(len(ground)), np.zeros(len(ground))
    _respond(step_matrices(np.array([omega], float), damping, np.array([dt], float))[0], ground, x, v)
    return x, v


@kernel()
def _respond(matrix: Floats, ground: Floats, x: Floats, v: Floats) -> None:
    for step in range(len(ground) - 1):
        x[step + 1], v[step + 1] = advance(matrix, x[step], v[step], ground[step], ground[step + 1])
