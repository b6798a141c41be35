"""Checks of the ground and the soil."""

import numpy as np

from physics.checks.check import Check, run, steady_amplitude
from physics.ground.spectrum import peak_displacements
from physics.motion import integrate
from physics.units import GRAVITY


def _sweep_returns() -> tuple[float, float]:
    ground = run(ground={"kind": "sweep", "pga": 0.5}).ground
    return 0.0, abs(integrate(ground.acceleration, ground.dt)[1][-1, 0])


def _pulse_displacement() -> tuple[float, float]:
    trajectory = run(ground={"kind": "pulse", "pga": 0.4, "frequency": 1.0})
    return 0.4 * GRAVITY / (2 * np.pi**2), np.abs(trajectory.response.ground_displacement).max()


def _spectrum_of_a_step() -> tuple[float, float]:
    """The peak falls between the samples."""
    omega, damping = 2 * np.pi / 0.07, 0.05
    overshoot = np.exp(-np.pi * damping / np.sqrt(1 - damping**2))
    return 1 + overshoot, omega**2 * peak_displacements(np.ones(50), 0.02, np.array([omega]), damping)[0]


def _soil_amplification() -> tuple[float, float]:
    damping = 0.04
    trajectory = run(duration=60, ground={"frequency": 1.25}, soil={"thickness": 30, "speed": 150, "damping": damping})
    surface = steady_amplitude(trajectory, trajectory.ground.acceleration[:, 0])
    return 2 / (np.pi * damping), surface / np.abs(trajectory.response.rock.acceleration).max()


CHECKS = (
    Check("A sweep leaves the ground where it began", "ground", "m", _sweep_returns, absolute=1e-9),
    Check("A pulse moves the ground by A/2π²f²", "ground", "m", _pulse_displacement, relative=1e-3),
    Check("The spectrum finds a step's overshoot", "ground", "", _spectrum_of_a_step, relative=1e-4),
    Check("Soil amplifies by 2/πξ at Vs/4H", "ground", "", _soil_amplification, relative=5e-3),
)
