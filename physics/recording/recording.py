"""Everything that happened in a world, to be looked up by name. An unknown name raises `KeyError`."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from physics.building.response import Response
from physics.building.structure import GROUND
from physics.errors import unknown_name
from physics.interior.damage import Damage
from physics.interior.debris import debris_of
from physics.interior.flight import Falls
from physics.motion import Moment
from physics.plant.unit import Working
from physics.recording.fall import Fall
from physics.recording.landing import Landing, landing_of
from physics.recording.path import BodyPath, BodyState, Contact
from physics.rotations import matrices_of, yawed
from physics.units import Floats
from physics.world.body import Body, Mover, shares_by_height
from physics.world.frame import Outline
from physics.world.world import DEVICES, FACADE, FRAME, PARTITIONS, PEOPLE, ROBOTS, World

# Kinds of event: a word for what a robot does from then on, and how its mission ended; a route, and a surveyed terrain.
DOING, OUTCOME, ROUTE, TERRAIN = "doing", "outcome", "route", "terrain"
BY_HAND = "by hand"  # another: whether a person drives from then on, or the planner
_NOT_UNDERFOOT = (FRAME, FACADE, PARTITIONS, DEVICES, PEOPLE, ROBOTS)


@dataclass(frozen=True)
class Event:
    time: float
    body: str
    kind: str
    value: Any


@dataclass(frozen=True)
class Series:
    unit: str
    times: Floats  # s, rising
    values: Floats

    def at(self, time: Floats | float) -> Floats:
        return np.asarray(np.interp(time, self.times, self.values))


@dataclass(frozen=True, eq=False)
class Track:
    """The poses of loose bodies that were solved together, as if their carriers stood still."""

    names: tuple[str, ...]
    times: Floats  # (frames,) s, rising
    poses: Floats  # (frames, bodies, 7)

    def at(self, time: float) -> Floats:
        frame = min(max(int(np.searchsorted(self.times, time)), 1), len(self.times) - 1)
        share = np.interp(time, self.times[frame - 1 : frame + 1], (0, 1))
        poses = self.poses[frame - 1] + share * (self.poses[frame] - self.poses[frame - 1])
        poses[:, 3:] /= np.linalg.norm(poses[:, 3:], axis=1, keepdims=True)
        return poses


@dataclass(frozen=True)
class Instant:
    """Where the ground and the building's levels are at one moment."""

    time: float
    ground: Floats  # (3,) m, from where it began
    rock: Floats  # (3,) m; the same as the ground unless there is soil between them
    drifts: Floats  # (levels, 2) m, relative to the ground
    collapsed: bool
    twists: Floats  # (levels,) rad, anticlockwise
    falling: bool = False  # the levels are where the fall has them, and their drifts are out of date


@dataclass(frozen=True, eq=False)
class Recording:
    """Solvers fill it, each with its own bodies. A signal is named after its body, as in `robot.slip_distance`."""

    world: World
    response: Response
    paths: dict[str, BodyPath] = field(default_factory=dict)  # of the robots
    tracks: list[Track] = field(default_factory=list)  # of everything else that is loose
    signals: dict[str, Series] = field(default_factory=dict)  # other than those in the paths
    results: dict[str, float] = field(default_factory=dict)  # single numbers, with their units in their names
    profiles: dict[str, Floats] = field(default_factory=dict)  # (2, points) m: heights along a line, at the end
    events: list[Event] = field(default_factory=list)  # in the order of their times
    pending: list[str] = field(default_factory=list)  # bodies that the contact engine has yet to move
    damage: Damage | None = None  # of a building with rooms
    plant: dict[str, Working] = field(default_factory=dict)  # by the name of each one's body
    fall: Fall | None = None  # after a collapse, once it has been computed
    _sources: dict[Sequence[str], list[tuple[Track | None, list[int], list[int]]]] = field(
        default_factory=dict, init=False
    )
    _landings: dict[str, Landing] = field(default_factory=dict, init=False)

    @cached_property
    def carriers(self) -> tuple[str, ...]:
        return GROUND, *self.response.structure.level_names

    @cached_property
    def debris(self) -> Falls:
        """What falls from the damaged parts. It changes no result, and so waits until it is asked for."""
        if self.damage is None:
            return Falls.joined([])
        return debris_of(self.damage, self.response.standing or self.response, self.world.furnished, self._footprints)

    def _footprints(self, floor: int, time: float) -> Floats:
        """(bodies, 2, 2): a rectangle round each thing and each robot on that floor."""
        robots = [self.world.body(name) for name in self.paths if self.world.stations[name].floor == floor]
        bodies = [body for body in (*self.world.contents.get(floor, ()), *robots) if body.drawn]
        poses = self.poses([body.name for body in bodies], time)
        boxes = np.reshape([own.box for own in bodies], (-1, 2, 3))
        turns = matrices_of(poses[:, 3:])[:, :2]
        middles = poses[:, :2] + np.einsum("bij,bj->bi", turns, boxes.mean(axis=1))
        reaches = np.einsum("bij,bj->bi", np.abs(turns), np.ptp(boxes, axis=1) / 2)
        return np.stack([middles - reaches, middles + reaches], axis=1)

    def at(self, time: float) -> Instant:
        """The time is held within the run, and its fall."""
        last = self._in_the_response(time)
        if not (self.fall and time > self.fall.start):
            return last
        if (time := min(time, self.end)) <= self.response.ground.duration:
            return replace(last, falling=True)
        ground = self.fall.ground_at(time)
        return replace(last, time=time, ground=ground, rock=last.rock + ground - last.ground, falling=True)

    @property
    def end(self) -> float:
        return max(self.response.ground.duration, self.fall.end if self.fall else 0.0)

    def _in_the_response(self, time: float) -> Instant:
        response, dt = self.response, self.response.ground.dt
        moment, sway = Moment.at(time, dt, len(response.ground.acceleration)), response.sway
        slowing = sway.velocity[:, moment.step] - sway.velocity[:, moment.step + 1]
        return Instant(
            moment.time,
            moment.of(response.ground_displacement),
            moment.of(response.rock_displacement),
            moment.of(sway.drift.swapaxes(0, 1)) + slowing * (dt * moment.fraction * (1 - moment.fraction) / 2),
            moment.time >= response.collapse_time - dt,
            np.zeros(len(slowing)) if sway.twist is None else moment.of(sway.twist[0].T),
        )

    def poses(self, names: Sequence[str], time: float) -> Floats:
        """(bodies, 7), as if each one's carrier stood still."""
        poses = np.empty((len(names), 7))
        for track, own, theirs in self._sources_of(tuple(names)):
            poses[own] = track.at(time)[theirs] if track else [self._untracked(names[index], time) for index in own]
        return poses

    def _sources_of(self, names: tuple[str, ...]) -> list[tuple[Track | None, list[int], list[int]]]:
        """Each track that holds any of them, with their places among the names and in it. The rest are under None."""
        if names not in self._sources:
            places = {name: (track, index) for track in self.tracks for index, name in enumerate(track.names)}
            sources: dict[Track | None, tuple[list[int], list[int]]] = {}
            for own, name in enumerate(names):
                track, theirs = places.get(name, (None, 0))
                for indices, index in zip(sources.setdefault(track, ([], [])), (own, theirs), strict=True):
                    indices.append(index)
            self._sources[names] = [(track, *indices) for track, indices in sources.items()]
        return self._sources[names]

    def _untracked(self, name: str, time: float) -> Floats:
        body = self.world.body(name)
        if body.mover is Mover.CARRIER:
            return body.pose
        state = self.state(name, time)
        return np.append(body.position + state.position, state.orientation)

    def state(self, robot: str, time: float) -> BodyState:
        if robot not in self.paths:
            raise unknown_name("robot", robot, self.paths)
        state = self.paths[robot].at(time)
        return self._landing(robot).applied(state) if state.contact is Contact.FALLEN else state

    def _landing(self, robot: str) -> Landing:
        if robot not in self._landings:
            body, last = self.world.body(robot), self.paths[robot].at(np.inf)
            drift = self.response.drift(body.carrier, body.pose[:2])[-1]
            self._landings[robot] = landing_of(body, last, drift, self.prisms_on_the_ground(last.time))
        return self._landings[robot]

    def prisms_on_the_ground(self, time: float) -> list[Floats]:
        """Whatever a robot may drive over, or land on."""
        bodies = [
            own
            for own in self.world.bodies
            if own.carrier == GROUND and own.group.partition(":")[0] not in _NOT_UNDERFOOT
        ]
        poses = self.poses([body.name for body in bodies], time)
        return [rings for body, pose in zip(bodies, poses, strict=True) for rings in body.rings_at(pose)]

    def pose(self, name: str, time: float) -> Floats:
        """(7,) in fixed axes, with the ground's movement and its carrier's true drift and turn."""
        pose, instant = self.poses([name], time)[0].astype(float), self.at(time)
        if self.fall and instant.falling and name in self.fall.index:
            return self.fall.pose(name, time) + np.append(instant.ground, np.zeros(4))
        levels = {self.world.body(name).carrier: 0.0}
        if name in self.paths and self.world.stations[name].takes_the_stairs:
            levels = Outline.of(self.response.structure).levels
        shares = np.zeros(len(self.carriers))
        shares[[*map(self.carriers.index, levels)]] = shares_by_height(pose[2], np.array([*levels.values()]))
        pose = yawed(pose, float(shares[1:] @ instant.twists))
        pose[:2] += shares[1:] @ instant.drifts
        pose[:3] += instant.ground
        return pose

    def last_place(self, name: str) -> Floats:
        """(3,) m, of a body that is fixed to its floor: where it is, or where a fall leaves it."""
        fallen = self.fall and name in self.fall.index
        return (self.fall.pose(name, self.fall.settled) if self.fall and fallen else self.world.body(name).pose)[:3]

    def carriers_in_the_fall(self, time: float) -> Floats:
        """(carriers, 4, 4), from the world at rest. A slab that has broken has no size, nor has what is fixed to it."""
        assert self.fall
        matrices = np.tile(np.eye(4), (len(self.carriers), 1, 1))
        matrices[1:] = self.fall.matrices(self.carriers[1:], time)
        places = np.array([self.world.body(name).position for name in self.carriers[1:]], dtype=float)
        matrices[1:, :3, 3] -= np.einsum("cij,cj->ci", matrices[1:, :3, :3], places)
        return matrices

    def matrix_in_the_fall(self, body: Body, time: float) -> Floats:
        """(4, 4), of a piece or of any body that is still whole, in the axes of the ground."""
        assert self.fall
        if body.name in self.fall.index:
            return self.fall.matrices([body.name], time)[0]
        pose, own = body.pose if body.parent else self.poses([body.name], self.fall.start)[0], np.eye(4)
        own[:3, :3], own[:3, 3] = matrices_of(pose[3:]), pose[:3]
        return self.carriers_in_the_fall(time)[self.carriers.index(body.carrier)] @ own

    def signal(self, name: str) -> Series:
        body, _, own = name.rpartition(".")
        if path := self.paths.get(body):
            values = path.values(own)
            return Series(path.signals[own].unit if own in path.signals else "", path.time, values)
        if name not in self.signals:
            raise unknown_name("signal", name, self.signals)
        return self.signals[name]

    def events_of(self, body: str, kind: str) -> list[Event]:
        self.world.body(body)
        return [event for event in self.events if event.body == body and event.kind == kind]

    def latest(self, body: str, kind: str, time: float = np.inf) -> Event | None:
        return next((event for event in reversed(self.events_of(body, kind)) if event.time <= time), None)
