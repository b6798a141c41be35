"""The one stepped simulation of bodies in contact. Whoever drives stands outside it: `observe`, `step`, `finish`."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from physics.contact.clock import TICK, step_middles, tick_count
from physics.contact.recorders import PathRecorder, TrackRecorder
from physics.contact.wheels import Wheels
from physics.control.controller import Action, Observation
from physics.control.mission import AFTERMATH, TOPPLED, Referee
from physics.control.traction import WHEELSPIN, TractionControl
from physics.recording.recording import DOING, OUTCOME, Event, Recording, Series
from physics.robots.rover.parameters import Rover
from physics.run.trajectory import Trajectory
from physics.scenario import Scenario
from physics.world.body import Mover
from physics.world.survivor import SURVIVOR
from physics.world.world import ROBOTS

DRIVEN = "robot"  # the name of the robot that a mission sends
_TICKS_AT_ONCE = 250  # for which the floors' accelerations are looked up


def has_contacts(recording: Recording) -> bool:
    return any(body.mover is Mover.CONTACT for body in recording.world.bodies)


class Simulation:
    """It fills a recording tick by tick. `live` can be watched meanwhile, and holds good up to `time`."""

    def __init__(self, scenario: Scenario, recording: Recording) -> None:
        from physics.contact.engine import Engine  # MuJoCo is slow to import

        self._scenario, self._recording, world = scenario, recording, recording.world
        loose = [body.name for body in world.bodies if body.mover is Mover.CONTACT and body.group != ROBOTS]
        ticks = tick_count(recording.response.ground.duration, len(loose))
        self._engine, self._tick, self._last_tick = Engine(world.bodies), 0, ticks
        self._floors = [recording.response.motion(carrier) for carrier in self._engine.carriers]
        self._loose = TrackRecorder(self._engine, loose, ticks)
        recording.tracks.append(self._loose.track)
        self.outcome: str | None = None
        self.actions: tuple[str, ...] = ()  # the names of an action's entries
        if scenario.mission.is_on:
            self._send(scenario, ticks)
        self.live = Trajectory(scenario, recording)

    def _send(self, scenario: Scenario, ticks: int) -> None:
        rover, mission, world = scenario.robot, scenario.mission, self._recording.world
        assert isinstance(rover, Rover)
        self._wheels, self._traction = Wheels(self._engine, DRIVEN, rover), TractionControl(rover.track)
        self._pose, self._velocity = self._engine.pose(DRIVEN), self._engine.velocity(DRIVEN)
        self._referee = Referee(rover, np.asarray(world.body(SURVIVOR).position))
        self.actions, self._taken = self._wheels.actions, np.zeros((ticks, len(self._wheels.actions)))
        self._seen, floor = self._sense(), self._recording.response.motion(world.body(DRIVEN).carrier)
        self._path = PathRecorder(rover, floor, ticks, min(mission.speed, WHEELSPIN) / 2, self._seen)
        self._recording.paths[DRIVEN] = self._path.path
        if mission.inputs is not None and mission.end is not None:
            self._last_tick = min(ticks, round(mission.end / TICK))

    @property
    def time(self) -> float:
        return min(self._tick * TICK, self._recording.response.ground.duration)

    @property
    def done(self) -> bool:
        return self._tick >= self._last_tick

    @property
    def share_done(self) -> tuple[int, int]:
        return self._tick, self._last_tick

    def observe(self) -> Observation:
        return self._seen if self.actions else {"time": self.time}

    def step(self, action: Action = ()) -> None:
        """One tick, with an entry for each of `actions`. Once the mission has an outcome, the robot brakes."""
        if self.actions:
            self._taken[self._tick] = 0 if self.outcome else action
            self._wheels.drive(*self._traction.speeds(self._taken[self._tick], self._seen))
        if self._tick % _TICKS_AT_ONCE == 0:
            times = step_middles(self._tick, _TICKS_AT_ONCE)
            self._shaking = np.stack([floor.acceleration_at(times) for floor in self._floors], axis=2)
        self._engine.step(self._shaking[self._tick % _TICKS_AT_ONCE])
        self._tick += 1
        self._loose.note(self._tick)
        if self.actions:
            self._seen = self._sense()
            self._path.note(self._tick, self._seen)
            if not (self.outcome or self.done) and (outcome := self._referee.outcome(self._seen)):
                self.conclude(outcome)

    def _sense(self) -> dict[str, Any]:
        pose = self._pose.copy()
        return {
            "time": round(self._tick * TICK, 2),
            "pose": pose,
            "velocity": self._velocity.copy(),
            "wheels": self._wheels.sense(),
            "to_go": self._referee.to_go(pose),
        }

    def note(self, kind: str, value: object) -> None:
        """Records an event of the driven robot, at the present time."""
        self._recording.events.append(Event(self._seen["time"], DRIVEN, kind, value))

    def conclude(self, outcome: str) -> None:
        self.outcome, self._last_tick = outcome, min(self._last_tick, self._tick + round(AFTERMATH / TICK))
        self.note(DOING, outcome)
        self.note(OUTCOME, outcome)

    def catch_up(self) -> None:
        """Brings `live` up to the present."""
        if self.actions:
            self._path.fill(self._tick, self._referee.upright_at if self.outcome == TOPPLED else math.inf)

    def finish(self) -> Trajectory:
        """The run so far. Stepping may go on afterwards, and leaves it as it is."""
        self.catch_up()
        whole = self._recording
        tracks = [self._loose.until(self._tick) if own is self._loose.track else own for own in whole.tracks]
        recording = replace(whole, tracks=tracks, events=list(whole.events))
        if self.actions:
            path, times = self._path.until(self.time), np.arange(max(self._tick, 1)) * TICK
            taken = zip(self.actions, self._taken[: len(times)].T, strict=True)
            signals = {f"{DRIVEN} commands.{name}": Series("m_s", times, values) for name, values in taken}
            response = whole.response.until(len(path.contact))
            recording = replace(
                recording, response=response, paths=whole.paths | {DRIVEN: path}, signals=whole.signals | signals
            )
        return Trajectory(self._scenario, recording)
