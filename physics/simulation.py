"""One run, stage by stage."""

import math
import warnings
from dataclasses import replace

from physics.errors import InputWarning
from physics.ground.samples import Shaking
from physics.ground.shaking import shake
from physics.progress import Progress, unwatched, watcher, watching
from physics.robots.kinds import ride
from physics.robots.robot import Robot
from physics.robots.rover.parameters import Rover
from physics.rubble.parameters import Rubble
from physics.rubble.stage import rubble_to_drive_on, shaken_rubble
from physics.scenario import Scenario, changed, robot_floor
from physics.site import Site, site_under
from physics.storage import Loadable, load
from physics.trajectory import Trajectory


def simulate(scenario: Loadable, *, progress: Progress | None = None) -> Trajectory:
    """Run a scenario, or whatever `load` takes, from rest. Anything doubtful is reported as an `InputWarning`.

    Loose rubble and stiff robots take seconds. Meanwhile `progress` is called with the work done and the whole of it,
    stage by stage, and an exception raised in it cancels the run.
    """
    trajectory = simulate_quietly(load(scenario), watcher(progress))
    for caution in trajectory.rock.cautions:
        warnings.warn(caution, InputWarning, stacklevel=2)
    return trajectory


def simulate_quietly(scenario: Scenario, progress: Progress = unwatched) -> Trajectory:
    """Leaves it to the caller to pass on `rock.cautions`."""
    with watching(progress) as report:
        return simulate_on(shake(scenario.ground, scenario.duration), scenario, report)


def simulate_on(rock: Shaking, scenario: Scenario, progress: Progress = unwatched) -> Trajectory:
    """The stages after the first, under any given shaking."""
    return simulate_at(site_under(rock, scenario), scenario, progress)


def simulate_at(site: Site, scenario: Scenario, progress: Progress = unwatched) -> Trajectory:
    """The robot and the rubble."""
    if scenario.mission.survivor != "none":
        rescue = LiveRescue(scenario, progress, site)
        rescue.attempt.advance(progress=progress)
        return rescue.finished()
    footing, rubble = site.footing(robot_floor(scenario)), scenario.rubble
    if scenario.robot.on_slope:
        footing = replace(footing, half_width=rubble.half_width, slope=math.radians(rubble.slope), length=rubble.length)
    robot = ride(scenario.robot, footing)
    debris, collapse = shaken_rubble(rubble, site.ground, progress)
    beside = tuple(simulate_on(site.rock, _alone(scenario, other)) for other in scenario.beside)
    return Trajectory(scenario, site, robot, debris, collapse, beside=beside)


def _alone(scenario: Scenario, robot: Robot) -> Scenario:
    """That robot by itself, on this scenario's floor."""
    placed = robot.model_copy(update={"floor": scenario.robot.floor})
    return scenario.model_copy(update={"robot": placed, "beside": (), "rubble": Rubble()})


class LiveRescue:
    """A rescue that can be watched while it is stepped: `run` holds good up to the attempt's time."""

    def __init__(self, scenario: Scenario, progress: Progress = unwatched, site: Site | None = None) -> None:
        from physics.rescue.attempt import Attempt  # MuJoCo is slow to import

        assert isinstance(scenario.robot, Rover)
        site = site or site_under(shake(scenario.ground, scenario.duration), scenario)
        pile, reach, collapse = rubble_to_drive_on(scenario.rubble, progress)
        self.attempt = attempt = Attempt(
            scenario.robot, scenario.mission, pile, reach, scenario.rubble.friction, site.ground
        )
        self.run = Trajectory(scenario, site, attempt.path, attempt.debris, collapse, attempt.rescue)

    def finished(self) -> Trajectory:
        """The run so far. Its scenario holds the keys that were pressed, and so gives the same run again."""
        run, (path, debris) = self.run, self.attempt.results()
        changes: dict[str, object] = {"mission.inputs": self.attempt.inputs}
        if not self.attempt.over:
            changes["mission.end"] = round(self.attempt.time, 6)
        scenario, site = changed(run.scenario, changes), run.site.until(len(path.contact))
        return replace(run, scenario=scenario, site=site, robot=path, debris=debris)
