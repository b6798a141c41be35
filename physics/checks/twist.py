"""Checks of a building that twists."""

from functools import cache, partial
from typing import Any

import numpy as np

from physics.checks.check import Check, run, run_on
from physics.run.trajectory import Trajectory
from physics.units import GRAVITY, Floats

_WIDTH, _DEPTH, _RATIO, _OMEGA, _DAMPING = 20.0, 12.0, 1.5, 1.1, 0.04
_OFFSET = (0.15 * _WIDTH, -0.1 * _DEPTH)
_GYRATION_SQUARED = (_WIDTH**2 + _DEPTH**2) / 12
_PLAN = {"width": _WIDTH, "depth": _DEPTH, "eccentricity_x": 0.15, "eccentricity_y": -0.1}
_BUILDING = _PLAN | {"stiffness_ratio": _RATIO, "torsion_ratio": _OMEGA, "damping": _DAMPING}
_QUAKE = {"kind": "random", "pga": 0.4, "direction": 60}
_NO_ROBOT = {"kind": "none"}


def _coupled_period() -> tuple[float, float]:
    """One storey, eccentric one way: (ω/ω₀)² solves λ² − (1 + e² + Ω²)·λ + Ω² = 0, with e over r."""
    building = {"width": _WIDTH, "depth": _DEPTH, "eccentricity_y": 0.2, "period": 1}
    squares = np.roots([1, -(1 + (0.2 * _DEPTH) ** 2 / _GYRATION_SQUARED + 1.2**2), 1.2**2])
    periods = run(duration=1, building=building).summary.coupled_periods_s or ()
    return np.sort(squares)[0] ** -0.5, periods[0]


def _modal_solution(masses: Floats, stiffnesses: Floats, ground: Floats, dt: float) -> tuple[Floats, Floats]:
    """The roof's x, y and turn (3, samples), and their absolute accelerations.

    It shares nothing with the solver: the matrices are the textbook's, and the modes are summed in frequency.
    """
    ex, ey = _OFFSET
    in_twist = _OMEGA**2 * _GYRATION_SQUARED + ey**2 + _RATIO * ex**2
    storey = np.array([[1, 0, -ey], [0, _RATIO, _RATIO * ex], [-ey, _RATIO * ex, in_twist]])
    above = stiffnesses[1:]
    chain = np.diag(stiffnesses + np.append(above, 0)) - np.diag(above, 1) - np.diag(above, -1)
    inertia = np.kron(masses, [1, 1, _GYRATION_SQUARED])
    squares, shapes = np.linalg.eig(np.kron(chain, storey) / inertia[:, None])
    shares = np.linalg.solve(shapes, np.tile(np.eye(3)[:, :2], (len(masses), 1)))
    length = 8 * len(ground)  # so that the sway has died away before the transform wraps round
    omega, natural = 2 * np.pi * np.fft.rfftfreq(length, dt), np.sqrt(squares)[:, None]
    pushes = shares @ np.fft.rfft(ground[:, :2].T, length)
    stiffness = natural**2 + 2j * _DAMPING * natural * omega
    modal = -pushes / (stiffness - omega**2)
    drift, acceleration = np.fft.irfft(shapes[-3:] @ np.array([modal, -stiffness * modal]), length)[..., : len(ground)]
    return drift, acceleration


@cache
def _beside_the_modes(storeys: int) -> dict[str, tuple[float, float]]:
    masses, stiffnesses = np.linspace(3e5, 2e5, storeys), np.linspace(9e7, 5e7, storeys) * storeys
    own = {"storeys": storeys, "masses": masses.tolist(), "stiffnesses": stiffnesses.tolist()}
    trajectory = run(ground=_QUAKE, building=_BUILDING | own, robot={"x": 9, "y": -5})
    drift, acceleration = _modal_solution(masses, stiffnesses, trajectory.ground.acceleration, trajectory.ground.dt)

    def peak(roof: Floats, x: float, y: float) -> float:
        return float(np.hypot(roof[0] - y * roof[2], roof[1] + x * roof[2]).max())

    corner = max(peak(drift, x * _WIDTH / 2, y * _DEPTH / 2) for x in (-1, 1) for y in (-1, 1))
    summary = trajectory.summary
    return {
        "twist": (np.degrees(np.abs(drift[2]).max()), summary.peak_twist_deg),
        "corner's drift": (corner, summary.peak_corner_drift_m),
        "acceleration near a corner": (peak(acceleration, 9, -5) / GRAVITY, summary.peak_floor_acceleration_g),
    }


def _against_the_modes(storeys: int, quantity: str) -> tuple[float, float]:
    return _beside_the_modes(storeys)[quantity]


def _pushed_slowly(push: float, **building: Any) -> Trajectory:
    """Along x, to a steady acceleration in g."""
    ramp = push * GRAVITY * np.minimum(np.arange(3000) / 2000, 1)
    plan = {"width": _WIDTH, "depth": _DEPTH, "eccentricity_y": 0.2, "period": 0.5, "damping": 0.7}
    return run_on(0.01, ramp, building=plan | building, robot=_NO_ROBOT)


def _steady_twist() -> tuple[float, float]:
    """The shear at the centre of mass has the moment V·e about the centre of stiffness."""
    turning = _pushed_slowly(0.3).response.turning("floor 1")
    assert turning
    return -0.3 * GRAVITY * 0.2 * _DEPTH / (1.2**2 * (4 * np.pi) ** 2 * _GYRATION_SQUARED), turning.angle[-1]


def _first_yield() -> tuple[float, float]:
    """The soft side's frame, at y = −a, drifts by V/k·(1 + e·(a + e)/Ω²r²), and so yields first."""
    e, spread = 0.2 * _DEPTH, 1.2**2 * _GYRATION_SQUARED
    a = np.sqrt(e**2 + spread * _DEPTH**2 / (_WIDTH**2 + _DEPTH**2))
    ductility = _pushed_slowly(0.2, strength=0.4).response.ductility(0)[-1]
    return 0.2 / 0.4 * (1 + e * (a + e) / spread), ductility


def _energy_balance(building: dict[str, Any], **tables: Any) -> tuple[float, float]:
    return 0.0, run(ground=_QUAKE, building=_BUILDING | building, robot=_NO_ROBOT, **tables).response.energy.imbalance


def _check(name: str, unit: str, measure: Any, **tolerance: Any) -> Check:
    return Check(name, "building", unit, measure, **tolerance)


_YIELDING = {"storeys": 4, "strength": 0.12, "hardening": 0.1, "p_delta": True, "viscous_dampers": 0.05}

CHECKS = (
    _check("Twist: the slower coupled period", "s", _coupled_period, relative=1e-9),
    _check("Twist under a steady push", "rad", _steady_twist, relative=1e-4),
    _check("Twist: the soft side's share of its yield drift", "", _first_yield, relative=1e-4),
    *(
        _check(
            f"Twist, {storeys} storeys against their modes: {quantity}",
            unit,
            partial(_against_the_modes, storeys, quantity),
            relative=0.01,
            slow=storeys > 3,
        )
        for storeys in (3, 20)
        for quantity, unit in (("twist", "°"), ("corner's drift", "m"), ("acceleration near a corner", "g"))
    ),
    _check("Twist: energy balance, elastic", "", partial(_energy_balance, {"storeys": 3}), absolute=1e-4),
    _check(
        "Twist: energy balance, with yielding and devices",
        "",
        partial(_energy_balance, _YIELDING, isolator={"kind": "lead-rubber"}, tuned_mass={"mass": 0.02}),
        absolute=1e-3,
    ),
    _check(
        "Twist: energy balance, thirty yielding storeys",
        "",
        partial(_energy_balance, {"storeys": 30, "period": 3, "strength": 0.05, "hardening": 0.05}, duration=60),
        absolute=1e-3,
        slow=True,
    ),
)
