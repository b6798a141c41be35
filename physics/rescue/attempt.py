"""One attempt at a rescue, stepped tick by tick. A person's keys and their replay go through the very same steps."""

import math
from dataclasses import replace

import numpy as np

from physics.motion import Motion
from physics.progress import Progress, unwatched
from physics.recording.path import BodyPath, Contact, Signal, matrices_of
from physics.rescue.parameters import NO_KEY, Mission
from physics.rescue.pilots import Keys, Planner
from physics.rescue.record import UNDER_WAY, Rescue
from physics.rescue.route import Terrain, survey
from physics.robots.history import floor_signals
from physics.robots.rover.parameters import Rover
from physics.rubble.engine import World
from physics.rubble.pieces import Debris, Pile
from physics.rubble.settling import TICK, gravities_of

_OPEN_GROUND = 1.0  # m between the rubble's foot and the robot, or the survivor
_ARMS_LENGTH = 0.7  # m from the robot's front axle
_LOWEST_UPRIGHT, _LYING = math.cos(math.radians(75)), 0.5  # tilted past the one for the other's seconds, it has toppled
_AFTERMATH = 2.5  # s for which a run goes on after its outcome
_ACCELERATION = 2.5  # m/s², at the rims
_WHEELSPIN = 0.45  # m/s
_SLIP_MEMORY = 0.3  # s
_UNITS = {"left_wheels": "m", "right_wheels": "m", "slip_distance": "m", "slip_speed": "m_s", "to_go": "m"}
_UNITS |= {"tilt_x": "deg", "tilt_y": "deg", "twist": "m"}


class Attempt:
    """`path`, `debris` and `rescue` are filled in as it goes; what lies ahead of its `time` is not yet true."""

    def __init__(
        self, rover: Rover, mission: Mission, pile: Pile, reach: float, friction: float, ground: Motion
    ) -> None:
        self._rover, self._mission, self._ground = rover, mission, ground
        self._gravities = gravities_of(ground, pile.loose)
        start = np.array([-reach - _OPEN_GROUND - rover.wheelbase / 2, 0, 0])
        self._near = _ARMS_LENGTH + rover.wheelbase / 2
        self._goal = np.array([(reach + _OPEN_GROUND / 2 + self._near) * (mission.survivor == "beyond"), 0])
        self._reach = max(-start[0], self._goal[0]) + 0.5
        self.world = world = World(pile, friction, rover, start[0])
        ticks = len(self._gravities) + 1
        poses = np.tile(world.pieces.astype(np.float32), (ticks, 1, 1))
        self.debris = Debris(pile, reach, np.arange(ticks) * TICK, poses)
        terrain = self._look()
        self._pilot = (
            Planner(self._look, terrain, self._goal, self._near - 0.15, mission.speed)
            if mission.inputs is None
            else Keys(mission.inputs, mission.speed)
        )
        survivor = np.append(self._goal, terrain.heights[terrain.cell(self._goal)])
        self.rescue = Rescue(start, survivor, terrain, self._pilot.routes, [(0.0, self._pilot.doing)])
        self._rows = np.zeros((ticks, 7 + len(_UNITS)))  # the robot's pose, and then the signals
        self._tick, self._last_tick, self._filled = 0, ticks - 1, 0
        if mission.inputs is not None and mission.end is not None:
            self._last_tick = min(self._last_tick, round(mission.end / TICK))
        self._speeds, self._slid, self._slipping, self._upright_at = np.zeros(2), 0.0, 0.0, 0.0
        self._note()
        self.path = self._standing()

    @property
    def time(self) -> float:
        return min(self._tick * TICK, self._ground.duration)

    @property
    def over(self) -> bool:
        return self._tick >= self._last_tick

    @property
    def inputs(self) -> tuple[str, ...] | None:
        return tuple(self._pilot.inputs) if isinstance(self._pilot, Keys) else None

    def hold(self, keys: str) -> None:
        """From now on, any of w, a, s and d."""
        assert isinstance(self._pilot, Keys)
        inputs, held = self._pilot.inputs, "".join(key for key in "wasd" if key in keys) or NO_KEY
        if held != (inputs[-1].split()[1] if inputs else NO_KEY):
            inputs.append(f"{self._tick * TICK:.2f} {held}")

    def advance(self, until: float = math.inf, progress: Progress = unwatched) -> None:
        while not self.over and self._tick * TICK < until:
            self._steer()
            self.world.step(self._gravities[self._tick])
            self._tick += 1
            self._note()
            progress(self._tick, self._last_tick)
        self._fill()

    def results(self) -> tuple[BodyPath, Debris]:
        """Up to the present."""
        samples = max(min(int(self.time / self._ground.dt + 1e-6) + 1, len(self.path.contact)), 2)
        position, frames = self.path.position[:samples], slice(max(self._tick, 1) + 1)
        signals = {name: Signal(signal.unit, signal.values[:samples]) for name, signal in self.path.signals.items()}
        orientation, contact, (x, y, _) = self.path.orientation[:samples], self.path.contact[:samples], position[-1]
        farthest = float(np.hypot(*position.T[:2]).max())
        return (
            BodyPath(position, orientation, contact, signals, self._slid, farthest, (float(x), float(y))),
            replace(self.debris, times=self.debris.times[frames], poses=self.debris.poses[frames]),
        )

    def _look(self) -> Terrain:
        return survey(self.debris.pile.moved(self.world.pieces), self._rover, self._reach)

    def _steer(self) -> None:
        wanted = (0.0, 0.0)
        if self.rescue.outcome == UNDER_WAY:
            time, (w, x, y, z) = round(self._tick * TICK, 2), self.world.robot[3:].tolist()
            place, yaw = self.world.robot[:2].copy(), math.atan2(2 * (x * y + w * z), 1 - 2 * (y * y + z * z))
            self._upright_at = time if 1 - 2 * (x * x + y * y) > _LOWEST_UPRIGHT else self._upright_at
            if time - self._upright_at > _LYING:
                self._end(time, "toppled")
            elif time == self._upright_at and math.dist(place, self._goal) <= self._near:
                self._end(time, "reached")
            elif (command := self._pilot.command(time, place, yaw)) is None:
                self._end(time, "stuck" if self._pilot.routes[0].safe else "no route")
            else:
                wanted = self._with_traction_control(command)
                if self._pilot.doing != self.rescue.events[-1][1]:
                    self.rescue.events.append((time, self._pilot.doing))
        self._speeds += (wanted - self._speeds).clip(-_ACCELERATION * TICK, _ACCELERATION * TICK)
        self.world.drive(*self._speeds)

    def _with_traction_control(self, command: tuple[float, float]) -> tuple[float, float]:
        """No side may turn much faster than the ground passes under it."""
        forward = self.world.robot_velocity[:3] @ matrices_of(self.world.robot[3:])[:, 0]
        sides = forward + self.world.robot_velocity[5] * self._rover.track / 2 * np.array([-1, 1])
        left, right = np.clip(command, np.minimum(sides, 0) - _WHEELSPIN, np.maximum(sides, 0) + _WHEELSPIN)
        return left, right

    def _end(self, time: float, outcome: str) -> None:
        self.rescue.events.append((time, outcome))
        self._last_tick = min(self._last_tick, self._tick + round(_AFTERMATH / TICK))

    def _note(self) -> None:
        """Slip is read from speeds and smoothed, because a sliding contact in MuJoCo comes and goes."""
        world, radius = self.world, self._rover.wheel_radius
        turn = matrices_of(world.robot[3:])
        forward, sideways, _ = world.robot_velocity[:3] @ turn
        slip = math.hypot(radius * world.wheel_spins.sum() / 4 - forward, sideways)
        self._slid += slip * TICK
        self._slipping += (slip - self._slipping) * TICK / _SLIP_MEMORY
        right, left = radius * (world.wheels[:2] + world.wheels[2:]) / 2
        to_go = max(math.dist(world.robot[:2], self._goal) - self._near, 0)
        lean = math.degrees(math.acos(min(turn[2, 2], 1))) / max(math.hypot(*turn[2, :2]), 1e-12)
        signals = (
            left,
            right,
            self._slid,
            self._slipping,
            to_go,
            -lean * turn[2, 0],
            -lean * turn[2, 1],
            world.struts[0],
        )
        self._rows[self._tick] = *(world.robot[:3] - self.rescue.start), *world.robot[3:], *signals
        self.debris.poses[self._tick : self._tick + 2] = world.pieces

    def _standing(self) -> BodyPath:
        samples, first = len(self._ground.acceleration), self._rows[0]
        signals = {
            name: Signal(unit, np.full(samples, first[7 + index])) for index, (name, unit) in enumerate(_UNITS.items())
        }
        signals |= floor_signals(self._rover, self._ground.acceleration)
        position, orientation = np.zeros((samples, 3)), np.tile(first[3:7], (samples, 1))
        return BodyPath(position, orientation, np.zeros(samples, np.int8), signals, 0, 0, (0, 0))

    def _fill(self) -> None:
        """From ticks to the ground's samples. What lies ahead stays as the present is."""
        path, dt = self.path, self._ground.dt
        new = slice(self._filled, len(path.contact))
        time, known = np.arange(new.start, new.stop) * dt, self._rows[: self._tick + 1]
        rows = np.column_stack([np.interp(time, self.debris.times[: len(known)], column) for column in known.T])
        path.position[new] = rows[:, :3]
        path.orientation[new] = rows[:, 3:7] / np.linalg.norm(rows[:, 3:7], axis=1, keepdims=True)
        for name, values in zip(_UNITS, rows.T[7:], strict=True):
            path.signals[name].values[new] = values
        lying = (self.rescue.outcome == "toppled") & (time > self._upright_at)
        spins = path.values("slip_speed")[new] > 0.5 * min(self._mission.speed, _WHEELSPIN)
        path.contact[new] = np.where(lying, Contact.TOPPLED, spins)
        self._filled = max(int(self.time / dt) - 1, 0)
