"""The one stepped simulation of bodies in contact. Whoever drives stands outside it, and calls `observe` and `step`."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from physics.contact.clock import FINE, TICK, Settings, tick_count
from physics.contact.floors import MovingFloor
from physics.contact.recorders import PathRecorder, TrackRecorder
from physics.contact.rigs import RIGS
from physics.control.controller import Action, Observation
from physics.control.hearing import Acoustics
from physics.control.mission import AFTERMATH, OUT_OF_TIME, TOPPLED, Referee, within_reach
from physics.control.traction import WHEELSPIN, TractionControl
from physics.progress import Progress
from physics.recording.path import BodyPath
from physics.recording.recording import DOING, OUTCOME, Event, Series, Track
from physics.robots.actuator import Actuator
from physics.robots.robot import Robot
from physics.robots.tracked.parameters import Vehicle, as_rover
from physics.run.searching import Search, Searching, copied
from physics.units import Floats
from physics.world.body import Body, Mover
from physics.world.world import ROBOTS

if TYPE_CHECKING:
    from physics.contact.engine import Engine

_TICKS_AT_ONCE = 250  # for which the floors' accelerations are looked up
_AT_REST = 0.002  # m/s and rad/s
_TOP_SPEED = 1.0  # m/s, of a rim, unless its mission is faster


@dataclass(frozen=True, eq=False)
class Setup:
    """All that a simulation depends on."""

    bodies: Sequence[Body]
    floors: Mapping[str, MovingFloor]  # by carrier, the ground's among them
    duration: float
    level: float = 0.0  # m, below which nothing can get
    settings: Settings = FINE
    robot: tuple[str, Robot] | None = None  # the name and the keys of one among the bodies
    speed: float = 0.0  # m/s, at which it is to be driven
    goal: Floats | None = None  # where it is sent, if it has a mission
    search: Search | None = None  # if it has to find that place


def _engine_for(setup: Setup) -> "Engine":
    from physics.contact.engine import Engine  # MuJoCo is slow to import
    from physics.contact.storeys import StoreyEngine

    if setup.search:
        return StoreyEngine(setup.bodies, setup.search.outline.levels, setup.settings)
    return Engine(setup.bodies, setup.level, setup.settings)


class Stepper:
    """`track`, `path` and `events` fill as it goes, and hold good up to `time` once it has caught up."""

    def __init__(self, setup: Setup) -> None:
        loose = [body.name for body in setup.bodies if body.mover is Mover.CONTACT and body.group != ROBOTS]
        self._setup, self._tick, self._last_tick = setup, 0, tick_count(setup.duration, len(loose))
        self._engine, self._shaking_from = _engine_for(setup), -_TICKS_AT_ONCE
        self._loose = TrackRecorder(self._engine, loose, self._last_tick)
        self.track, self.events = self._loose.track, list[Event]()
        self.outcome: str | None = None
        self.actuators: tuple[Actuator, ...] = ()  # an action's entries
        self.searching: Searching | None = None
        if setup.robot:
            self._take_on(*setup.robot)

    def _take_on(self, name: str, robot: Robot) -> None:
        setup, engine, self._name, self._driven = self._setup, self._engine, name, False
        self.rig = RIGS[robot.kind](engine, name, robot)
        self._traction, top = TractionControl(self.rig.track), max(_TOP_SPEED, setup.speed)
        sides = [Actuator(side, "m_s", -top, top) for side in ("left", "right") if self.rig.track]
        self.actuators, self._sides = (*sides, *self.rig.actuators), len(sides)
        self._rests = np.array([own.rest for own in self.actuators])
        self._pose, self._velocity = self._engine.pose(name), self._engine.velocity(name)
        self._referee = None if setup.goal is None else Referee(setup.goal, within_reach(as_rover(robot)))
        if setup.search and setup.goal is not None:
            assert isinstance(robot, Vehicle)
            self.searching = Searching(setup.search, engine, robot, setup.goal, self.track.names)
            self._referee = self.searching.referee
            self.events += [Event(0.0, name, kind, value) for kind, value in self.searching.records.items()]
        self._taken = np.tile(self._rests, (self._last_tick, 1))
        under = setup.floors[next(body.carrier for body in setup.bodies if body.name == name)]
        floor, self._turning = under.motion, under.turning
        self._seen = self._sense()
        wheelspin, more = max(min(setup.speed, WHEELSPIN) / 2, 0.01), {"listening": "s"} if self.searching else {}
        self._path = PathRecorder(robot, floor, self._last_tick, wheelspin, self._seen, {**self.rig.signals, **more})
        self.path = self._path.path

    @property
    def engine(self) -> "Engine":
        return self._engine

    @property
    def robot_name(self) -> str:
        return self._name

    @property
    def acoustics(self) -> Acoustics | None:
        return self._setup.search.acoustics if self._setup.search else None

    @property
    def floor_spin(self) -> float:
        """rad/s, of the floor that the robot set out on."""
        return float(self._turning.velocity_at(np.array(self.time))) if self._turning else 0.0

    @property
    def time(self) -> float:
        return min(self._tick * TICK, self._setup.duration)

    @property
    def done(self) -> bool:
        return self._tick >= self._last_tick

    @property
    def share_done(self) -> tuple[int, int]:
        return self._tick, self._last_tick

    @property
    def _is_held(self) -> bool:
        search = self._setup.search
        return search is not None and search.held and self.time < search.start

    def observe(self) -> Observation:
        return self._seen if self._setup.robot else {"time": self.time}

    def step(self, action: Action = ()) -> None:
        """One tick. An action has an entry for each of `actuators`, or for the wheels alone, or for none.

        What it leaves out is held as it is, and so is everything once the mission is over.
        """
        if self._setup.robot:
            self._act(() if self.outcome or self._is_held else action)
        if self._tick >= self._shaking_from + _TICKS_AT_ONCE:
            times, self._shaking_from = self._setup.settings.step_middles(self._tick, _TICKS_AT_ONCE), self._tick
            self._shaking = np.stack([self._setup.floors[own].at(times) for own in self._engine.carriers], axis=2)
        self._engine.step(self._shaking[self._tick - self._shaking_from])
        self._pass_to(self._tick + 1)
        if (
            self._setup.robot
            and self._referee
            and not (self.outcome or self.done)
            and (outcome := self._referee.outcome(self._seen))
        ):
            self.conclude(outcome)
        elif self.searching and not self.outcome and self._tick == len(self._taken):
            self.conclude(OUT_OF_TIME)

    def _act(self, action: Action) -> None:
        taken, sides = self._taken[self._tick], self._sides
        taken[:] = self._rests
        taken[: len(action)] = action
        self._driven = bool((taken != self._rests).any())
        speeds = self._traction.speeds(taken[:sides], self._seen) if sides else taken[:0]
        if len(action) > sides:
            self.rig.drive(np.append(speeds, taken[sides:]))
        else:
            self.rig.hold(speeds)

    def leave_to_itself(self, carrier: str, progress: Progress) -> None:
        """To the end, on a level floor, with nobody driving. While all is calm and at rest, time is free."""
        times = self._setup.settings.step_middles(0, self._last_tick)
        stirring = np.append(
            np.flatnonzero(self._setup.floors[carrier].stirs(self._setup.bodies, times).any(axis=1)), self._last_tick
        )
        while not self.done:
            stirs_at = int(stirring[np.searchsorted(stirring, self._tick)])
            if stirs_at > self._tick and self._engine.fastest < _AT_REST:
                self._pass_to(stirs_at)
            else:
                self.step()
            progress(*self.share_done)

    def _pass_to(self, tick: int) -> None:
        ticks, self._tick = slice(self._tick + 1, tick + 1), tick
        self._loose.note(ticks)
        if self._setup.robot:
            self._seen = self._sense()
            self._path.note(ticks, self._seen)

    def _sense(self) -> dict[str, Any]:
        pose = self._pose.copy()
        seen = {
            "time": round(self._tick * TICK, 2),
            "pose": pose,
            "velocity": self._velocity.copy(),
            "wheels": self.rig.wheels(),
            "slip": self.rig.slip(),
            **dict(zip(self.rig.signals, self.rig.read_signals(), strict=True)),
        }
        seen |= self.searching.sense(seen, self._driven, bool(self.outcome)) if self.searching else {}
        return seen | ({"to_go": self._referee.to_go(pose)} if self._referee else {})

    def note(self, kind: str, value: object) -> None:
        """Records an event of the robot, at the present time."""
        self.events.append(Event(self._seen["time"], self._name, kind, value))

    def end_at(self, time: float) -> None:
        self._last_tick = min(self._last_tick, round(time / TICK))

    def reopen(self, track: Track) -> None:
        """After a return to a checkpoint: it may run to the end, on a copy of the `track` that it had given out."""
        self._last_tick = len(self._taken)
        self.track = self._loose.track = replace(track, poses=track.poses.copy())

    def conclude(self, outcome: str) -> None:
        self.outcome = outcome
        self.end_at(self._tick * TICK + AFTERMATH)
        self.note(DOING, outcome)
        self.note(OUTCOME, outcome)

    def catch_up(self) -> None:
        """Brings `path` up to the present."""
        if self._setup.robot and self._referee:
            self._path.fill(self._tick, self._referee.upright_at if self.outcome == TOPPLED else math.inf)
        elif self._setup.robot:
            self._path.fill(self._tick, None)

    def finish(self) -> tuple[Track, dict[str, BodyPath]]:
        """What has happened so far. Stepping may go on afterwards, and leaves it as it is."""
        self.catch_up()
        return self._loose.until(self._tick), {self._name: self._path.until(self.time)} if self._setup.robot else {}

    def events_so_far(self) -> list[Event]:
        """With copies of a search's records, which later ticks, or a return to a checkpoint, would change."""
        records = self.searching.records if self.searching else {}
        return [replace(own, value=copied(own.value)) if own.kind in records else own for own in self.events]

    def actions_taken(self) -> dict[str, Series]:
        times = np.arange(max(self._tick, 1)) * TICK
        return {
            own.name: Series(own.unit, times, self._taken[: len(times), index].copy())
            for index, own in enumerate(self.actuators)
        }
