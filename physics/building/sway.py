"""The building stage: a structure's response to the ground.

A frame whose modes move independently is solved exactly, mode by mode. Any other is stepped.
"""

import math
from dataclasses import dataclass

import numpy as np

from physics.building.stepping import step_chain
from physics.building.structure import Structure, modes_of
from physics.building.turning import Spot, swept
from physics.errors import InputError
from physics.motion import Motion
from physics.oscillator import respond
from physics.units import Floats

_LONGEST_SAMPLE_STEP = 0.01  # s
_ROOMY_SAMPLES = 3e6  # over all levels; past this the highest modes are sampled less finely
_STEPS_IN_SLOWEST_PERIOD, _STEPS_IN_FASTEST_PERIOD = 400, 40
_MOST_WORK = 2e11  # multiplications: about a minute


@dataclass(frozen=True)
class Sway:
    """Each level's motion in x and y, at the ground's samples."""

    drift: Floats  # (levels, samples, 2) m, relative to the ground
    velocity: Floats  # (levels, samples, 2) m/s, relative to the ground
    acceleration: Floats  # (levels, samples, 2) m/s², absolute
    supports: tuple[int, ...]  # as the structure's
    plastic_force: Floats | None = None  # (levels, samples, 2) N, in each link
    dissipated: Floats | None = None  # (samples,) J lost to yielding and sliding so far
    collapsed: bool = False  # at the last sample
    twist: Floats | None = None  # (3, levels, samples): the turn in rad, its rate, and its acceleration

    def at(self, level: int, spot: Spot) -> tuple[Floats, Floats, Floats]:
        """The drift, the velocity and the acceleration of one spot of a level."""
        own = self.drift[level], self.velocity[level], self.acceleration[level]
        if self.twist is None:
            return own
        drift, velocity, acceleration = own + swept(self.twist[:, level], spot)
        return drift, velocity, acceleration

    def motion(self, level: int, ground: Motion, spot: Spot) -> Motion:
        """The columns are rigid along their length, so a floor rises and falls with the ground."""
        velocity, acceleration = ground.velocity.copy(), ground.acceleration.copy()
        _, relative, acceleration[:, :2] = self.at(level, spot)
        velocity[:, :2] += relative
        return Motion(ground.dt, velocity, acceleration)

    def until(self, samples: int) -> "Sway":
        if samples >= self.drift.shape[1]:
            return self
        drift, velocity, acceleration = (part[:, :samples] for part in (self.drift, self.velocity, self.acceleration))
        plastic_force = None if self.plastic_force is None else self.plastic_force[:, :samples]
        dissipated = None if self.dissipated is None else self.dissipated[:samples]
        twist = None if self.twist is None else self.twist[..., :samples]
        return Sway(drift, velocity, acceleration, self.supports, plastic_force, dissipated, twist=twist)

    def link_drift(self, level: int) -> Floats:
        return self.drift[level] - self.drift[self.supports[level]] if level else self.drift[0]

    def link_force(self, structure: Structure, level: int) -> Floats:
        """(samples, 2) N: its stiffness's force, net of P-delta and without the damping."""
        elastic = (structure.springs - structure.leaning)[level] * self.link_drift(level)
        return elastic if self.plastic_force is None else elastic + self.plastic_force[level]

    def link_velocity(self, level: int) -> Floats:
        return self.velocity[level] - self.velocity[self.supports[level]] if level else self.velocity[0]


def longest_sample_step(structure: Structure, duration: float) -> float:
    """A step at which the parabolas of a `Motion` follow the floors' acceleration closely."""
    periods = _elastic_periods(structure)
    finest = max(0.0025, duration * len(periods) / _ROOMY_SAMPLES)
    return min(_LONGEST_SAMPLE_STEP, periods[0] / 32, max(periods[-1] / 16, finest))


def sway(structure: Structure, ground: Motion) -> Sway:
    if structure.modal_damping is None:
        return _stepped(structure, ground)
    return _mode_by_mode(structure, structure.modal_damping, ground)


def _moving_axes(ground: Motion) -> int:
    return 2 if ground.acceleration[:, 1].any() else 1


def _elastic_periods(structure: Structure) -> Floats:
    if not structure.isolated:
        return structure.periods
    before_yielding = structure.springs + structure.plastic_stiffness
    return 2 * np.pi / modes_of(structure.masses, before_yielding, structure.supports).omegas


def _mode_by_mode(structure: Structure, damping: float, ground: Motion) -> Sway:
    omegas, shapes = structure.modes.omegas, structure.modes.shapes
    size = (len(omegas), len(ground.acceleration), 2)
    x, v = np.zeros(size), np.zeros(size)
    for axis in range(_moving_axes(ground)):
        push = np.ascontiguousarray(ground.acceleration[:, axis])
        for mode, omega in enumerate(omegas):
            x[mode, :, axis], v[mode, :, axis] = respond(omega, damping, ground.dt, push)
    shares = shapes * (structure.masses @ shapes)  # (levels, modes); each row adds up to 1

    def combined(weights: Floats, modal: Floats) -> Floats:
        return np.dot(weights, modal.reshape(len(omegas), -1)).reshape(size)

    acceleration = combined(-shares * omegas**2, x)
    acceleration -= combined(shares * (2 * damping * omegas), v)
    return Sway(combined(shares, x), combined(shares, v), acceleration, structure.supports)


def _stepped(structure: Structure, ground: Motion) -> Sway:
    periods = _elastic_periods(structure)
    # Modes faster than 50 Hz follow the ground stiffly, and need only be stable.
    for_fastest = min(max(periods[-1], 0.02) / _STEPS_IN_FASTEST_PERIOD, periods[-1] / 8)
    parts = math.ceil(ground.dt / min(periods[0] / _STEPS_IN_SLOWEST_PERIOD, for_fastest))
    if parts * len(ground.acceleration) * (len(periods) + 8) ** 2 > _MOST_WORK:
        raise InputError(
            f"This building's fastest mode, {periods[-1]:.2g} s, needs too many steps for so long a run; "
            "shorten duration, or lengthen building.period."
        )
    history, dissipated, standing = step_chain(
        ground.acceleration,
        ground.dt,
        parts,
        structure.masses,
        np.array(structure.supports[structure.floors.stop :], dtype=np.int64),
        structure.springs - structure.leaning,
        structure.plastic_stiffness,
        structure.plastic_limit,
        np.linalg.inv(np.diag(structure.masses) + ground.dt / parts / 2 * structure.damping),
        np.minimum(structure.collapse_drifts, 1e300),  # fast arithmetic may not compare with infinity
        structure.isolated,
        _moving_axes(ground),
    )
    drift, velocity, acceleration, plastic_force = history[:, :, : standing or None]
    return Sway(
        drift, velocity, acceleration, structure.supports, plastic_force, dissipated[: standing or None], standing > 0
    )
