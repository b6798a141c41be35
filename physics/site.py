"""The stages up to the building's sway. No robot acts back on them, so a study's runs can share them."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from physics.building.energy import Energy, energy_of
from physics.building.structure import Structure, assemble
from physics.building.sway import Sway, longest_sample_step, sway
from physics.ground.samples import Shaking, step_count
from physics.ground.soil import through_soil
from physics.motion import Motion
from physics.robots.footing import Footing
from physics.robots.rover.climbing import Leans, leans_under
from physics.scenario import Scenario
from physics.summary import of_the_site


@dataclass(frozen=True)
class Site:
    rock: Shaking
    surface: Shaking
    ground: Motion
    structure: Structure
    sway: Sway
    _footings: dict[int, Footing] = field(default_factory=dict, init=False)

    def until(self, samples: int) -> Self:
        return replace(self, ground=self.ground.until(samples), sway=self.sway.until(samples))

    def footing(self, floor: int) -> Footing:
        if floor not in self._footings:
            self._footings[floor] = self._floor(floor) if floor else self._open_ground()
        return self._footings[floor]

    def _open_ground(self) -> Footing:
        return Footing(self.ground, np.zeros((len(self.ground.acceleration), 2)), 0.0, math.inf)

    def _floor(self, floor: int) -> Footing:
        structure, level = self.structure, self.structure.floors.start + floor - 1
        motion = self.sway.motion(level, self.ground)
        return Footing(motion, self.sway.drift[level], structure.elevations[floor], structure.floor_width / 2)

    @cached_property
    def energy(self) -> Energy:
        return energy_of(self.structure, self.ground, self.sway)

    @cached_property
    def leans(self) -> Leans:
        return leans_under(self.ground.acceleration)

    @cached_property
    def figures(self) -> dict[str, Any]:
        """Its fields of the summary."""
        return of_the_site(self)


def site_under(rock: Shaking, scenario: Scenario) -> Site:
    surface = through_soil(scenario.soil, rock)
    structure = assemble(scenario.building, scenario.isolator, scenario.tuned_mass)
    longest = min(longest_sample_step(structure, surface.duration), scenario.robot.sample_step)
    dt = surface.dt / math.ceil(surface.dt / longest - 1e-6)
    step_count(surface.duration, dt, len(structure.masses))
    ground = Motion.from_acceleration(dt, surface.resampled(dt))
    building = sway(structure, ground)
    return Site(rock, surface, ground.until(building.drift.shape[1]), structure, building)  # a collapse ends the run


def site_plan(scenario: Scenario) -> Hashable:
    """All that `site_under` reads of a scenario."""
    return scenario.soil, scenario.building, scenario.isolator, scenario.tuned_mass, scenario.robot.sample_step
