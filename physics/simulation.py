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
from physics.progress import Progress, unwatched
from physics.robots.footing import Footing
from physics.robots.kinds import ride
from physics.robots.robot import Robot
from physics.robots.rover.parameters import Rover
from physics.rubble.parameters import Rubble
from physics.rubble.stage import rubble_to_drive_on, shaken_rubble
from physics.scenario import Scenario, changed, robot_floor
from physics.trajectory import Trajectory


def simulate(scenario: Scenario, *, progress: Progress | None = None) -> Trajectory:
    """Run a scenario from rest. Anything doubtful about its record is reported as an `InputWarning`.

    Loose rubble takes seconds. Meanwhile `progress` is called with the work done and the whole of it, and an exception
    raised in it cancels the run.
    """
    trajectory = simulate_quietly(scenario, progress or unwatched)
    for caution in trajectory.rock.cautions:
        warnings.warn(caution, InputWarning, stacklevel=2)
    return trajectory


def simulate_quietly(scenario: Scenario, progress: Progress = unwatched) -> Trajectory:
    """Leaves it to the caller to pass on `rock.cautions`."""
    return simulate_on(shake(scenario.ground, scenario.duration), scenario, progress)


def simulate_on(rock: Shaking, scenario: Scenario, progress: Progress = unwatched) -> Trajectory:
    """The stages after the first, under any given shaking."""
    if scenario.mission.survivor != "none":
        rescue = LiveRescue(scenario, progress, rock)
        rescue.attempt.advance(progress=progress)
        return rescue.finished()
    surface, structure, ground, building = _site(rock, scenario)
    footing = _footing(structure, ground, building, robot_floor(scenario))
    if scenario.robot.on_slope:
        rubble = scenario.rubble
        footing = replace(footing, half_width=rubble.half_width, slope=math.radians(rubble.slope), length=rubble.length)
    robot = ride(scenario.robot, footing)
    debris, collapse = shaken_rubble(scenario.rubble, ground, progress)
    beside = tuple(simulate_on(rock, alone(scenario, other)) for other in scenario.beside)
    stages = (rock, surface, ground, structure, building, footing.motion, robot, debris, collapse)
    return Trajectory(scenario, *stages, beside=beside)


def alone(scenario: Scenario, robot: Robot) -> Scenario:
    """That robot by itself, on this scenario's floor."""
    placed = robot.model_copy(update={"floor": scenario.robot.floor})
    return scenario.model_copy(update={"robot": placed, "beside": (), "rubble": Rubble()})


class LiveRescue:
    """A rescue that can be watched while it is stepped: `run` holds good up to the attempt's time."""

    def __init__(self, scenario: Scenario, progress: Progress = unwatched, rock: Shaking | None = None) -> None:
        from physics.rescue.attempt import Attempt  # MuJoCo is slow to import

        assert isinstance(scenario.robot, Rover)
        rock = rock or shake(scenario.ground, scenario.duration)
        surface, structure, ground, building = _site(rock, scenario)
        pile, reach, collapse = rubble_to_drive_on(scenario.rubble, progress)
        self.attempt = attempt = Attempt(
            scenario.robot, scenario.mission, pile, reach, scenario.rubble.friction, ground
        )
        stages = (rock, surface, ground, structure, building, ground)
        self.run = Trajectory(scenario, *stages, attempt.path, attempt.debris, collapse, attempt.rescue)

    def finished(self) -> Trajectory:
        """The run so far. Its scenario holds the keys that were pressed, and so gives the same run again."""
        run, (path, debris) = self.run, self.attempt.results()
        changes: dict[str, object] = {"mission.inputs": self.attempt.inputs}
        if not self.attempt.over:
            changes["mission.end"] = round(self.attempt.time, 6)
        ground, building = run.ground.until(len(path.contact)), run.sway.until(len(path.contact))
        scenario = changed(run.scenario, changes)
        return replace(run, scenario=scenario, ground=ground, sway=building, floor=ground, robot=path, debris=debris)


def _site(rock: Shaking, scenario: Scenario) -> tuple[Shaking, Structure, Motion, Sway]:
    surface = through_soil(scenario.soil, rock)
    structure = assemble(scenario.building, scenario.isolator, scenario.tuned_mass)
    ground = _sampled_for(structure, surface, scenario.robot)
    building = sway(structure, ground)
    return surface, structure, ground.until(building.drift.shape[1]), building  # a collapse ends the run


def _sampled_for(structure: Structure, shaking: Shaking, robot: Robot) -> Motion:
    longest = min(longest_sample_step(structure, shaking.duration), robot.sample_step)
    dt = shaking.dt / math.ceil(shaking.dt / longest - 1e-6)
    step_count(shaking.duration, dt, len(structure.masses))
    return Motion.from_acceleration(dt, shaking.resampled(dt))


def _footing(structure: Structure, ground: Motion, building: Sway, floor: int) -> Footing:
    if floor == 0:
        return Footing(ground, np.zeros((len(ground.acceleration), 2)), 0.0, math.inf)
    level = structure.floors.start + floor - 1
    return Footing(
        building.motion(level, ground), building.drift[level], structure.elevations[floor], structure.floor_width / 2
    )
