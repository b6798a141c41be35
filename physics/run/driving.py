"""A controller at the wheel of a simulation."""

import math
from dataclasses import replace
from functools import cache

import numpy as np

from physics.building.structure import GROUND
from physics.contact.floors import MovingFloor
from physics.control.controller import Controller
from physics.control.keys import Keys
from physics.control.mission import within_reach
from physics.control.planner import Planner
from physics.control.route import Terrain, survey
from physics.progress import Progress, unwatched
from physics.recording.recording import DOING, ROUTE, TERRAIN, Recording
from physics.robots.rover.parameters import Rover
from physics.run.simulation import Setup, Simulation
from physics.run.trajectory import Trajectory
from physics.scenario import Scenario, changed
from physics.world.body import Body, Mover
from physics.world.heights import heights_of
from physics.world.survivor import SURVIVOR

DRIVEN = "robot"  # the name of the robot that a mission sends


class Drive:
    """By the scenario's keys if it has any, and else by the planner. Without a mission, nobody drives.

    It moves every loose body that the recording has no track of yet. `live` can be watched meanwhile.
    """

    def __init__(self, scenario: Scenario, recording: Recording) -> None:
        mission, self.simulation = scenario.mission, Simulation(_setup(scenario, recording))
        paths = recording.paths | ({DRIVEN: self.simulation.path} if mission.is_on else {})
        tracks = [*recording.tracks, self.simulation.track]
        self.live = Trajectory(scenario, replace(recording, paths=paths, tracks=tracks, events=self.simulation.events))
        self._controller, self._doing = _controller(self.simulation, self.live) if mission.is_on else None, ""
        self._note_what_it_does()
        if mission.is_on and mission.inputs is not None and mission.end is not None:
            self.simulation.end_at(mission.end)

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
            action = self._controller(simulation.observe()) if self._controller and not simulation.outcome else 0
            if action is None and self._controller:
                simulation.conclude(self._controller.doing)
            self._note_what_it_does()
            simulation.step(0 if action is None else action)
            progress(*simulation.share_done)
        simulation.catch_up()

    def _note_what_it_does(self) -> None:
        if self._controller and not self.simulation.outcome and self._controller.doing != self._doing:
            self._doing = self._controller.doing
            self.simulation.note(DOING, self._doing)

    def finish(self) -> Trajectory:
        """The run so far. Its scenario holds the keys that were pressed, and so gives the same run again."""
        (track, paths), whole = self.simulation.finish(), self.live.recording
        commands = {f"{DRIVEN} commands.{name}": own for name, own in self.simulation.actions_taken().items()}
        recording = replace(
            whole,
            response=whole.response.until(len(paths[DRIVEN].contact)) if paths else whole.response,
            paths=whole.paths | paths,
            tracks=[*whole.tracks[:-1], track],
            signals=whole.signals | commands,
            events=list(whole.events),
        )
        run = Trajectory(self.live.scenario, recording)
        if self.inputs is None:
            return run
        called_off = {} if self.simulation.done else {"mission.end": round(self.simulation.time, 6)}
        return Trajectory(changed(run.scenario, {"mission.inputs": self.inputs, **called_off}), run.recording)


def _unsolved(recording: Recording) -> list[Body]:
    tracked = {name for track in recording.tracks for name in track.names}
    return [body for body in recording.world.bodies if body.name not in tracked]


def needs_the_engine(recording: Recording) -> bool:
    return any(body.mover is Mover.CONTACT for body in _unsolved(recording))


def _setup(scenario: Scenario, recording: Recording) -> Setup:
    response, bodies = recording.response, _unsolved(recording)
    carriers = {GROUND, *(body.carrier for body in bodies if body.mover is Mover.CONTACT)}
    floors = {carrier: MovingFloor(response.motion(carrier), response.turning(carrier)) for carrier in carriers}
    setup = Setup(bodies, floors, response.ground.duration)
    if not scenario.mission.is_on:
        return setup
    assert isinstance(scenario.robot, Rover)
    goal = np.asarray(recording.world.body(SURVIVOR).position)
    return replace(setup, robot=(DRIVEN, scenario.robot), speed=scenario.mission.speed, goal=goal)


def _controller(simulation: Simulation, run: Trajectory) -> Controller:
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
