"""Where the earthquake's energy goes, in the frame that moves with the ground.

    input = kinetic + strain + damped + hysteretic

Each term is computed on its own from the response, so their balance tests the solver.
"""

from dataclasses import dataclass

import numpy as np

from physics.building.structure import Structure
from physics.building.sway import Sway
from physics.compiling import checkpoint, kernel
from physics.motion import Motion
from physics.units import Floats


@dataclass(frozen=True)
class Energy:
    """Each (samples,), in J. With P-delta, the strain energy is net of the work that gravity has done."""

    input: Floats
    kinetic: Floats
    strain: Floats
    damped: Floats
    hysteretic: Floats

    @property
    def imbalance(self) -> float:
        """The largest error in the balance, over the largest input."""
        error = self.input - self.kinetic - self.strain - self.damped - self.hysteretic
        return float(np.abs(error).max() / max(self.input.max(), 1e-300))


def energy_of(structure: Structure, ground: Motion, sway: Sway) -> Energy:
    samples = len(ground.acceleration)
    kinetic, strain = np.zeros(samples), np.zeros(samples)
    for level, mass in enumerate(structure.masses):
        kinetic += mass / 2 * _squared(sway.velocity[level])
        strain += (structure.springs[level] - structure.leaning[level]) / 2 * _squared(sway.link_drift(level))
        if sway.plastic_force is not None and structure.plastic_stiffness[level] > 0:
            strain += _squared(sway.plastic_force[level]) / (2 * structure.plastic_stiffness[level])
    axes = 2 if ground.acceleration[:, 1].any() else 1
    supplied, damped = np.zeros(samples), np.zeros(samples)
    _work(
        ground.acceleration,
        ground.dt,
        structure.masses,
        structure.damping,
        sway.velocity,
        sway.acceleration,
        axes,
        supplied,
        damped,
        np.empty((2, len(structure.masses))),
    )
    return Energy(supplied, kinetic, strain, damped, np.zeros(samples) if sway.dissipated is None else sway.dissipated)


def _squared(vectors: Floats) -> Floats:
    return vectors[:, 0] ** 2 + vectors[:, 1] ** 2


@kernel(fastmath=True)
def _work(
    ground: Floats,
    dt: float,
    masses: Floats,
    damping: Floats,
    velocity: Floats,
    acceleration: Floats,
    axes: int,
    supplied: Floats,
    damped: Floats,
    speeds: Floats,
) -> None:
    """The work of the ground's push and of the damping, by Simpson's rule."""
    levels, samples = len(masses), len(ground)
    middle, end = speeds[0], speeds[1]
    for axis in range(axes):
        power_in = power_out = total_in = total_out = 0.0
        for step in range(1, samples):
            checkpoint(axis * samples + step, axes * samples, levels * levels)
            before, after = ground[step - 1, axis], ground[step, axis]
            middle_in = end_in = middle_out = end_out = 0.0
            for i in range(levels):
                change = acceleration[i, step, axis] - after - acceleration[i, step - 1, axis] + before
                end[i] = velocity[i, step, axis]
                middle[i] = (velocity[i, step - 1, axis] + end[i]) / 2 - change * dt / 8
                middle_in -= masses[i] * middle[i] * (before + after) / 2
                end_in -= masses[i] * end[i] * after
            for i in range(levels):
                at_middle = at_end = 0.0
                for j in range(levels):
                    at_middle += damping[i, j] * middle[j]
                    at_end += damping[i, j] * end[j]
                middle_out += middle[i] * at_middle
                end_out += end[i] * at_end
            total_in += (power_in + 4 * middle_in + end_in) * dt / 6
            total_out += (power_out + 4 * middle_out + end_out) * dt / 6
            supplied[step] += total_in
            damped[step] += total_out
            power_in, power_out = end_in, end_out
