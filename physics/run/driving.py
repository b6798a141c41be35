"""A controller at the wheel of a simulation."""

import math
from functools import cache

import numpy as np

from physics.control.controller import Controller
from physics.control.keys import Keys
from physics.control.mission import within_reach
from physics.control.planner import Planner
from physics.control.route import Terrain, survey
from physics.progress import Progress, unwatched
from physics.recording.recording import DOING, ROUTE, TERRAIN, Recording
from physics.run.simulation import Simulation
from physics.run.trajectory import Trajectory
from physics.scenario import Scenario, changed
from physics.world.heights import heights_of
from physics.world.survivor import SURVIVOR


class Drive:
    """By the scenario's keys if it has any, and else by the planner. Without a mission, nobody drives."""

    def __init__(self, scenario: Scenario, recording: Recording) -> None:
        self.simulation = Simulation(scenario, recording)
        self._controller = _controller(self.simulation) if self.simulation.actions else None
        self._doing = ""
        self._note_what_it_does()

    @property
    def inputs(self) -> tuple[str, ...] | None:
        return tuple(self._controller.inputs) if isinstance(self._controller, Keys) else None

    def hold(self, keys: str) -> None:
        """From now on, any of w, a, s and d."""
        assert isinstance(self._controller, Keys)
        self._controller.hold(keys, self.simulation.observe()["time"])

    def advance(self, until: float = math.inf, progress: Progress = unwatched) -> None:
        simulation = self.simulation
        while not simulation.done and simulation.time < until:
            action = self._controller(simulation.observe()) if self._controller and not simulation.outcome else ()
            if action is None and self._controller:
                simulation.conclude(self._controller.doing)
            self._note_what_it_does()
            simulation.step(() if action is None else action)
            progress(*simulation.share_done)
        simulation.catch_up()

    def _note_what_it_does(self) -> None:
        if self._controller and not self.simulation.outcome and self._controller.doing != self._doing:
            self._doing = self._controller.doing
            self.simulation.note(DOING, self._doing)

    def finish(self) -> Trajectory:
        """The run so far. Its scenario holds the keys that were pressed, and so gives the same run again."""
        run = self.simulation.finish()
        if self.inputs is None:
            return run
        called_off = {} if self.simulation.done else {"mission.end": round(self.simulation.time, 6)}
        return Trajectory(changed(run.scenario, {"mission.inputs": self.inputs, **called_off}), run.recording)


def _controller(simulation: Simulation) -> Controller:
    run = simulation.live
    mission, world = run.scenario.mission, run.world

    @cache
    def surveyed_at(time: float) -> Terrain:
        prisms = run.recording.prisms_on_the_ground(time)
        return survey(lambda x, y: heights_of(prisms, x, y), run.rover, world.areas["lane"])

    simulation.note(TERRAIN, surveyed_at(simulation.time))
    if mission.inputs is not None:
        return Keys(mission.inputs, mission.speed)
    goal, near = np.array(world.body(SURVIVOR).position[:2]), within_reach(run.rover) - 0.15
    return Planner(
        lambda: surveyed_at(simulation.time), goal, near, mission.speed, lambda route: simulation.note(ROUTE, route)
    )
