"""A controller at the wheel of a simulation."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import partial
from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np

from physics.building.structure import GROUND
from physics.contact.clock import FINE, THROUGHOUT
from physics.contact.floors import MovingFloor
from physics.control.keys import LEFT_TO_PLAN, Keys
from physics.control.mission import within_reach
from physics.control.pilot import NO_ACTIONS, Pilot
from physics.control.planner import Planner
from physics.control.route import Terrain, survey
from physics.progress import Progress, unwatched
from physics.recording.recording import BY_HAND, DOING, ROUTE, TERRAIN, Recording
from physics.run.checkpoints import Checkpoints
from physics.run.ruin_search import bodies_in_the_ruin, search_after_the_fall, waits_for_the_fall
from physics.run.searching import search_in
from physics.run.stepper import Setup, Stepper
from physics.run.trajectory import Trajectory
from physics.scenario import Scenario, changed
from physics.world.body import Body, Mover
from physics.world.heights import heights_of
from physics.world.survivor import SURVIVOR

DRIVEN = "robot"  # the name of the robot that a mission sends
# By the recordings that each has made, for as long as any of them is kept.
REWINDABLE: "WeakKeyDictionary[Recording, Drive]" = WeakKeyDictionary()
_OF_A_SEARCH = 2.0, 80  # s between checkpoints, and how many: each holds a whole building and a map
_KEEPS_CHECKPOINTS = ContextVar("keeps checkpoints", default=False)


@contextmanager
def rewindable() -> Iterator[None]:
    """A mission that begins within it keeps checkpoints, so that `take_over` is quick."""
    token = _KEEPS_CHECKPOINTS.set(True)
    try:
        yield
    finally:
        _KEEPS_CHECKPOINTS.reset(token)


class Drive:
    """By the scenario's keys if it has any, and else by the planner. Without a mission, nobody drives.

    It moves every loose body that the recording has no track of yet. `live` can be watched meanwhile.
    """

    def __init__(self, scenario: Scenario, recording: Recording) -> None:
        mission, self.stepper = scenario.mission, Stepper(_setup(scenario, recording))
        self._before, self.lock = recording, Lock()  # the lock is held by a thread that steps it
        self._watch(scenario)
        self._controller, self._noted = _controller(self.stepper, self.live), dict[str, object]()
        spacing = _OF_A_SEARCH if mission.is_a_search else ()
        self._checkpoints = (
            Checkpoints(*spacing) if mission.is_on and mission.actions is None and _KEEPS_CHECKPOINTS.get() else None
        )
        self._note_what_it_does()
        self._keep_a_checkpoint()
        if mission.end is not None and (mission.actions or (mission.is_on and mission.inputs is not None)):
            self.stepper.end_at(mission.end)

    def _watch(self, scenario: Scenario) -> None:
        paths = self._before.paths | ({DRIVEN: self.stepper.path} if scenario.is_driven else {})
        tracks = [*self._before.tracks, self.stepper.track]
        self.live = Trajectory(scenario, replace(self._before, paths=paths, tracks=tracks, events=self.stepper.events))

    @property
    def keys(self) -> Keys:
        assert isinstance(self._controller, Keys)
        return self._controller

    @property
    def pilot(self) -> Pilot:
        assert isinstance(self._controller, Pilot)
        return self._controller

    @property
    def inputs(self) -> tuple[str, ...] | None:
        return (
            tuple(self.keys.inputs)
            if isinstance(self._controller, Keys) and self.live.scenario.mission.inputs is not None
            else None
        )

    def hold(self, keys: str) -> None:
        """From now on, any of w, a, s and d; or `plan`."""
        self.keys.hold(keys, self.stepper.observe()["time"])

    def advance(self, until: float = math.inf, progress: Progress = unwatched) -> None:
        stepper = self.stepper
        while not stepper.done and stepper.time < until:
            self.tick()
            progress(*stepper.share_done)
        stepper.catch_up()

    def tick(self) -> None:
        stepper = self.stepper
        self._keep_a_checkpoint()
        action = self._controller(stepper.observe()) if self._controller and not stepper.outcome else ()
        if action is None and isinstance(self._controller, Pilot):
            return stepper.end_at(stepper.time)
        if action is None and self._controller:
            stepper.conclude(self._controller.doing)
        self._note_what_it_does()
        return stepper.step(() if action is None else action)

    def _note_what_it_does(self) -> None:
        if self._controller and self.live.scenario.mission.is_on and not self.stepper.outcome:
            for kind, value in (DOING, self._controller.doing), (BY_HAND, self._controller.by_hand):
                if value != self._noted.get(kind):
                    self._noted[kind] = value
                    self.stepper.note(kind, value)

    def _keep_a_checkpoint(self) -> None:
        if self._checkpoints and not self.stepper.outcome:
            self._checkpoints.offer(self.stepper.time, self.stepper, self._controller, self._noted)

    def go_back(self, time: float, scenario: Scenario) -> None:
        """To a checkpoint no later than `time`, up to which that scenario's inputs are the same as its own."""
        assert self._checkpoints
        track = self.stepper.track
        self._checkpoints.go_back(time)
        self.stepper.reopen(track)
        self.keys.inputs[:] = scenario.mission.inputs or ()
        self._watch(scenario)

    def finish(self) -> Trajectory:
        """The run so far. Its scenario holds the keys that were pressed, and so gives the same run again."""
        (track, paths), whole = self.stepper.finish(), self.live.recording
        commands = {f"{DRIVEN} commands.{name}": own for name, own in self.stepper.actions_taken().items()}
        recording = replace(
            whole,
            response=whole.response.until(len(paths[DRIVEN].contact)) if paths else whole.response,
            paths=whole.paths | paths,
            tracks=[*whole.tracks[:-1], track],
            signals=whole.signals | commands,
            events=self.stepper.events_so_far(),
        )
        if self._checkpoints:
            REWINDABLE[recording] = self
        called_off = {"mission.end": round(self.stepper.time, 6)}
        if isinstance(self._controller, Pilot):
            ran_out = self.stepper.done and (
                self.stepper.outcome or self.stepper.time >= self._before.response.ground.duration
            )
            given = {"mission.actions": self.pilot.text, **({} if ran_out else called_off)}
            is_a_replay = self.live.scenario.mission.actions != NO_ACTIONS
            return Trajectory(self.live.scenario if is_a_replay else changed(self.live.scenario, given), recording)
        if self.inputs is None:
            return Trajectory(self.live.scenario, recording)
        called_off = {} if self.stepper.done else called_off
        return Trajectory(changed(self.live.scenario, {"mission.inputs": self.inputs, **called_off}), recording)


def _unsolved(recording: Recording) -> list[Body]:
    tracked = {name for track in recording.tracks for name in track.names}
    return [body for body in recording.world.bodies if body.name not in tracked]


def needs_the_engine(recording: Recording) -> bool:
    return any(body.mover is Mover.CONTACT for body in _unsolved(recording))


def _setup(scenario: Scenario, recording: Recording) -> Setup:
    response, bodies = recording.response, bodies_in_the_ruin(recording) if recording.fall else _unsolved(recording)
    searched = search_after_the_fall if waits_for_the_fall(scenario, response) else search_in
    search = searched(scenario, recording) if scenario.mission.is_a_search else None
    carriers = {
        GROUND,
        *(search.outline.levels if search else ()),
        *(body.carrier for body in bodies if body.mover is Mover.CONTACT),
    }
    floors = {carrier: MovingFloor(response.motion(carrier), response.turning(carrier)) for carrier in carriers}
    setup = Setup(bodies, floors, response.ground.duration, settings=THROUGHOUT if search else FINE, search=search)
    if not scenario.mission.is_on:
        return replace(setup, robot=(DRIVEN, scenario.robot)) if scenario.is_driven else setup
    goal = recording.last_place(SURVIVOR)
    return replace(setup, robot=(DRIVEN, scenario.robot), speed=scenario.mission.speed, goal=goal)


def _controller(stepper: Stepper, run: Trajectory) -> Keys | Pilot | None:
    """It does not know its drive. Such a ring would keep the engine's memory until the collector came round."""
    mission, world = run.scenario.mission, run.world
    if mission.actions:
        return Pilot(mission.actions, np.reshape([(own.low, own.high) for own in stepper.actuators], (-1, 2)).T)
    if not mission.is_on:
        return None
    if not stepper.rig.track:
        return Keys((), 0.0, None)
    inputs = LEFT_TO_PLAN if mission.inputs is None else mission.inputs
    if stepper.searching:
        return Keys(inputs, mission.speed, partial(stepper.searching.planner, mission.speed))

    def surveyed() -> Terrain:
        now = replace(run.recording, tracks=[*run.recording.tracks[:-1], stepper.track])
        prisms = now.prisms_on_the_ground(stepper.time)
        return survey(lambda x, y: heights_of(prisms, x, y), run.rover, world.areas["lane"])

    def planner() -> Planner:
        goal, near = np.array(world.body(SURVIVOR).position[:2]), within_reach(run.rover) - 0.15
        return Planner(
            lambda: surveyed() if stepper.time else at_first,
            goal,
            near,
            mission.speed,
            lambda route: stepper.note(ROUTE, route),
        )

    at_first = surveyed()
    stepper.note(TERRAIN, at_first)
    return Keys(inputs, mission.speed, planner)
