"""One run, stage by stage."""

import math
import warnings
from dataclasses import replace

import numpy as np

from physics.building.structure import Structure, assemble
from physics.building.sway import Sway, longest_sample_step, sway
from physics.errors import InputWarning
from physics.ground.samples import Shaking, step_count
from physics.ground.shaking import shake
from physics.ground.soil import through_soil
from physics.motion import Motion
from physics.robots.footing import Footing
from physics.robots.riding import ride
from physics.rubble.climbing import climb
from physics.scenario import Scenario, robot_floor
from physics.trajectory import Trajectory


def simulate(scenario: Scenario) -> Trajectory:
    """Run a scenario from rest. Anything doubtful about its record is reported as an `InputWarning`."""
    trajectory = simulate_quietly(scenario)
    for caution in trajectory.rock.cautions:
        warnings.warn(caution, InputWarning, stacklevel=2)
    return trajectory


def simulate_quietly(scenario: Scenario) -> Trajectory:
    """Leaves it to the caller to pass on `rock.cautions`."""
    return simulate_on(shake(scenario.ground, scenario.duration), scenario)


def simulate_on(rock: Shaking, scenario: Scenario) -> Trajectory:
    """The stages after the first, under any given shaking."""
    surface = through_soil(scenario.soil, rock)
    structure = assemble(scenario.building, scenario.isolator, scenario.tuned_mass)
    ground = _sampled_for(structure, surface)
    building = sway(structure, ground)
    ground = ground.until(building.drift.shape[1])  # a collapse ends the run
    footing = _footing(structure, ground, building, robot_floor(scenario))
    if scenario.robot.place == "slope":
        rubble = scenario.rubble
        footing = replace(footing, half_width=rubble.half_width, slope=math.radians(rubble.slope), length=rubble.length)
    robot = ride(scenario.robot, footing)
    slope = climb(scenario.robot, scenario.rubble)
    return Trajectory(scenario, rock, surface, ground, structure, building, footing.motion, robot, slope)


def _sampled_for(structure: Structure, shaking: Shaking) -> Motion:
    dt = shaking.dt / math.ceil(shaking.dt / longest_sample_step(structure, shaking.duration) - 1e-6)
    step_count(shaking.duration, dt, len(structure.masses))
    return Motion.from_acceleration(dt, shaking.resampled(dt))


def _footing(structure: Structure, ground: Motion, building: Sway, floor: int) -> Footing:
    if floor == 0:
        return Footing(ground, np.zeros((len(ground.acceleration), 2)), 0.0, math.inf)
    level = structure.floors.start + floor - 1
    return Footing(
        building.motion(level, ground), building.drift[level], structure.elevations[floor], structure.floor_width / 2
    )
