"""The building as a chain of masses: a base slab if it is isolated, the floors, and a tuned mass if it has one.

Link i joins level i to the level below it, or to the ground. Its force at a drift d is a spring, `springs[i]·d`,
beside an elastic–plastic element of stiffness `plastic_stiffness[i]` that carries at most `plastic_limit[i]`.
Together they are bilinear with kinematic hardening. P-delta takes `leaning[i]·d` away. x and y share one chain.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from physics.building.parameters import (
    DEFAULT_PERIOD,
    FLOOR_WIDTH,
    PERIODS,
    SLENDERNESS,
    STOREY_HEIGHT,
    STOREY_MASS,
    Building,
    Isolator,
    TunedMass,
)
from physics.errors import InputError
from physics.units import GRAVITY, Floats

BASE_HEIGHT = 0.9  # m, from the ground to the top of an isolated base slab
COLLAPSE_DRIFT_RATIO = 0.2
LEAD_STIFFNESS_RATIO = 10.0  # a lead-rubber bearing's stiffness before yielding, over after
PENDULUM_BREAKAWAY = 0.0005  # m that a friction pendulum gives before it slides
_SMALLEST_TUNED_MASS = 1e-9


@dataclass(frozen=True)
class Modes:
    omegas: Floats  # (modes,) rad/s, slowest first
    shapes: Floats  # (levels, modes), scaled so that shapesᵀ·M·shapes = 1


@dataclass(frozen=True)
class Structure:
    masses: Floats  # (levels,) kg
    springs: Floats  # (levels,) N/m
    plastic_stiffness: Floats  # (levels,) N/m
    plastic_limit: Floats  # (levels,) N
    leaning: Floats  # (levels,) N/m
    damping: Floats  # (levels, levels) N·s/m
    heights: Floats  # (storeys,) m
    modal_damping: float | None  # the ratio of every mode, if the modes move independently
    isolated: bool = False

    @property
    def floors(self) -> slice:
        """The levels that are floors, and so the links that are storeys."""
        return slice(int(self.isolated), int(self.isolated) + len(self.heights))

    @property
    def roof(self) -> int:
        return self.floors.stop - 1

    @property
    def has_tuned_mass(self) -> bool:
        return len(self.masses) > self.floors.stop

    @property
    def weight(self) -> float:
        return GRAVITY * float(self.masses[: self.floors.stop].sum())

    @property
    def floor_width(self) -> float:
        """m. It decides only where a robot falls off."""
        return max(FLOOR_WIDTH, round(float(self.heights.sum()) / SLENDERNESS, 6))

    @property
    def elevations(self) -> Floats:
        """(storeys + 1,) m above the ground: the frame's foot, then each floor."""
        return BASE_HEIGHT * self.isolated + np.concatenate([[0.0], np.cumsum(self.heights)])

    @property
    def stiffness(self) -> Floats:
        """(levels,) the links' stiffness in the modes: storeys before they yield, and bearings after."""
        stiffness = self.springs - self.leaning
        stiffness[self.floors] += self.plastic_stiffness[self.floors]
        return stiffness

    @property
    def yield_drifts(self) -> Floats:
        """(levels,) m; infinite for a link that stays elastic."""
        drifts = np.full(len(self.masses), np.inf)
        return np.divide(self.plastic_limit, self.plastic_stiffness, out=drifts, where=self.plastic_stiffness > 0)

    @property
    def collapse_drifts(self) -> Floats:
        """(levels,) m: where a leaning storey has no strength left to come back, or a fifth of its height."""
        drifts = np.full(len(self.masses), np.inf)
        if self.leaning.any():
            drifts[self.floors] = COLLAPSE_DRIFT_RATIO * self.heights
            soft = self.leaning > self.springs
            drifts[soft] = np.minimum(drifts[soft], self.plastic_limit[soft] / (self.leaning - self.springs)[soft])
        return drifts

    @cached_property
    def modes(self) -> Modes:
        return modes_of(self.masses, self.stiffness)

    @property
    def periods(self) -> Floats:
        return 2 * np.pi / self.modes.omegas

    @property
    def mode_shapes(self) -> Floats:
        """(levels, modes), scaled so that the building's largest movement is 1 and its roof's is positive."""
        shapes = self.modes.shapes
        return shapes / np.copysign(np.abs(shapes[: self.floors.stop]).max(axis=0), shapes[self.roof])

    def resonance(self, frequencies: Floats) -> Floats:
        """The roof's drift over the ground's displacement, under steady shaking at each frequency in Hz."""
        omega = (2 * np.pi * np.asarray(frequencies))[:, None]
        if self.modal_damping is not None:
            natural, shapes = self.modes.omegas, self.modes.shapes
            # The floor on damping keeps an undamped peak finite.
            gains = omega**2 / (natural**2 - omega**2 + 2j * max(self.modal_damping, 1e-9) * natural * omega)
            return np.abs(gains @ (shapes[self.roof] * (self.masses @ shapes)))
        omega = omega[:, :, None]
        dynamic = chain_matrix(self.stiffness) + 1j * omega * self.damping - omega**2 * np.diag(self.masses)
        return np.abs(np.linalg.solve(dynamic, omega**2 * self.masses[:, None] + 0j)[:, self.roof, 0])


def chain_matrix(links: Floats) -> Floats:
    """The stiffness or damping matrix of links in a chain."""
    above = links[1:]
    return np.diag(links + np.append(above, 0)) - np.diag(above, 1) - np.diag(above, -1)


def modes_of(masses: Floats, links: Floats) -> Modes:
    root = np.sqrt(masses)
    squares, vectors = np.linalg.eigh(chain_matrix(links) / np.outer(root, root))
    if squares[0] < 1e-12 * squares[-1]:
        raise InputError("building.masses and building.stiffnesses differ too widely to solve; bring them closer.")
    return Modes(np.sqrt(squares), vectors / root[:, None])


def assemble(building: Building, isolator: Isolator, tuned_mass: TunedMass) -> Structure:
    structure = _frame(building)
    if isolator.kind != "none":
        structure = _on_bearings(structure, isolator)
    if tuned_mass.mass > _SMALLEST_TUNED_MASS:
        structure = _with_tuned_mass(structure, tuned_mass)
    return structure


def storey_masses(building: Building) -> Floats:
    return np.array(building.masses or [STOREY_MASS] * building.storeys)


def storey_heights(building: Building) -> Floats:
    return np.array(building.heights or [STOREY_HEIGHT] * building.storeys)


def storey_stiffnesses(building: Building) -> tuple[Floats, float]:
    """Each storey's elastic stiffness, and the first period of the bare frame."""
    stiffnesses = np.array(building.stiffnesses or [1.0] * building.storeys)
    as_given = float(2 * np.pi / modes_of(storey_masses(building), stiffnesses).omegas[0])
    period = building.period or (as_given if building.stiffnesses else DEFAULT_PERIOD)
    if not PERIODS[0] <= period <= PERIODS[1]:
        raise InputError(
            f"building.stiffnesses give a period of {period:.3g} s, outside {PERIODS[0]:g} to {PERIODS[1]:g} s; "
            "give them in N/m, or set building.period as well to use them as proportions."
        )
    return stiffnesses * (as_given / period) ** 2, period


def _frame(building: Building) -> Structure:
    masses, heights = storey_masses(building), storey_heights(building)
    stiffness, _ = storey_stiffnesses(building)
    carried = GRAVITY * np.cumsum(masses[::-1])[::-1]
    leaning = carried / heights * building.p_delta
    if (buckles := leaning >= 0.999 * stiffness).any():
        raise InputError(
            f"With building.p_delta, storey {buckles.argmax() + 1} cannot stand under its own weight; "
            "shorten building.period, or stiffen that storey."
        )
    modes = modes_of(masses, stiffness - leaning)
    inertias = masses[:, None] * modes.shapes
    damping = (inertias * (2 * building.damping * modes.omegas)) @ inertias.T
    damping += chain_matrix(2 * building.viscous_dampers / modes.omegas[0] * (stiffness - leaning))
    plastic_share = (1 - building.hardening) * building.yields
    strengths = np.array(building.strengths or [building.strength or 0.0] * building.storeys)
    independent = not (building.yields or building.viscous_dampers or building.p_delta)
    return Structure(
        masses=masses,
        springs=(1 - plastic_share) * stiffness,
        plastic_stiffness=plastic_share * stiffness,
        plastic_limit=plastic_share * strengths * carried[0],
        leaning=leaning,
        damping=damping,
        heights=heights,
        modal_damping=building.damping if independent else None,
    )


def _on_bearings(frame: Structure, isolator: Isolator) -> Structure:
    """A base slab as heavy as the first floor. The frame's damping acts on its motion relative to that slab."""
    masses = np.append(frame.masses[0], frame.masses)
    spring = masses.sum() * (2 * np.pi / isolator.period) ** 2
    limit = isolator.strength * GRAVITY * masses.sum()
    plastic = {
        "lead-rubber": (LEAD_STIFFNESS_RATIO - 1) * spring,
        "friction-pendulum": limit / PENDULUM_BREAKAWAY,
    }
    relative = np.column_stack([-np.ones(len(frame.masses)), np.eye(len(frame.masses))])
    return replace(
        frame,
        masses=masses,
        springs=np.append(spring, frame.springs),
        plastic_stiffness=np.append(plastic[isolator.kind] if limit else 0.0, frame.plastic_stiffness),
        plastic_limit=np.append(limit, frame.plastic_limit),
        leaning=np.append(0.0, frame.leaning),
        damping=relative.T @ frame.damping @ relative,
        modal_damping=None,
        isolated=True,
    )


def den_hartog(bare: Structure, mass_ratio: float) -> tuple[float, float]:
    """The tuning and damping ratio that level the two peaks into which a mass on the roof splits the first mode."""
    modal_ratio = mass_ratio * float(bare.masses.sum() * bare.modes.shapes[bare.roof, 0] ** 2)
    return 1 / (1 + modal_ratio), float(np.sqrt(3 * modal_ratio / (8 * (1 + modal_ratio) ** 3)))


def _with_tuned_mass(bare: Structure, tuned_mass: TunedMass) -> Structure:
    best_tuning, best_damping = den_hartog(bare, tuned_mass.mass)
    mass = tuned_mass.mass * bare.masses.sum()
    omega = (tuned_mass.tuning or best_tuning) * bare.modes.omegas[0]
    ratio = best_damping if tuned_mass.damping is None else tuned_mass.damping
    dashpot = chain_matrix(np.append(np.zeros(len(bare.masses)), 2 * ratio * mass * omega))
    return replace(
        bare,
        masses=np.append(bare.masses, mass),
        springs=np.append(bare.springs, mass * omega**2),
        plastic_stiffness=np.append(bare.plastic_stiffness, 0.0),
        plastic_limit=np.append(bare.plastic_limit, 0.0),
        leaning=np.append(bare.leaning, 0.0),
        damping=np.pad(bare.damping, (0, 1)) + dashpot,
        modal_damping=None,
    )
