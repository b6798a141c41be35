"""What a model check is, and the runs that checks are made of."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from physics.ground.samples import Shaking
from physics.motion import Motion
from physics.recording.path import BodyPath
from physics.robots.footing import still
from physics.robots.kinds import ride
from physics.robots.robot import Robot
from physics.robots.rover.body import body_of
from physics.robots.rover.parameters import Rover
from physics.robots.rover.solver import driving_of, step_body, surfaces_of
from physics.robots.rover.state import State
from physics.run.simulate import simulate_on, simulate_quietly
from physics.run.trajectory import Trajectory
from physics.scenario import Scenario, changed
from physics.units import Floats


@dataclass(frozen=True)
class Result:
    name: str
    subject: str
    expected: float
    got: float
    tolerance: float  # the largest difference allowed, in the same unit
    passed: bool
    unit: str


@dataclass(frozen=True)
class Check:
    name: str
    subject: str
    unit: str
    measure: Callable[[], tuple[float, float]]  # the expected value, and the solver's
    relative: float = 0.0
    absolute: float = 0.0
    slow: bool = False

    def run(self) -> Result:
        expected, got = map(float, self.measure())
        tolerance = self.absolute + self.relative * abs(expected)
        return Result(self.name, self.subject, expected, got, tolerance, abs(got - expected) <= tolerance, self.unit)


def run(**tables: Any) -> Trajectory:
    return simulate_quietly(changed(Scenario(), tables))


def run_on(dt: float, x: Floats, y: Floats | float = 0.0, z: Floats | float = 0.0, **tables: Any) -> Trajectory:
    """A run under a ground acceleration given in m/s²."""
    return simulate_on(Shaking(dt, np.column_stack(np.broadcast_arrays(x, y, z))), changed(Scenario(), tables))


def ridden(robot: Robot, dt: float, duration: float, floor: Callable[[Floats], Floats] | None = None) -> BodyPath:
    """On the ground, whose acceleration along x is a function of time, or else none."""
    footing = still(dt, round(duration / dt))
    if floor:
        footing = replace(footing, motion=Motion.from_acceleration(dt, np.outer(floor(footing.time), (1, 0, 0))))
    return ride(robot, footing)


def push(size: float, length: float) -> tuple[float, Floats]:
    """The step and the samples of a rectangular pulse, with stillness after it."""
    dt = 1e-4
    return dt, size * np.clip((length - np.arange(20_000) * dt) / dt + 0.5, 0, 1)


def released(
    rover: Rover, dt: float, duration: float, *, pitch: float = 0.0, bend: float = 0.0, kick: Floats | None = None
) -> Floats:
    """The rigid body's history on still ground: from a pitch onto its front wheels, a bent mast, or six velocities."""
    body, footing = body_of(rover), still(dt, round(duration / dt))
    (half, _, below), cos, sin = body.points[3], np.cos(pitch), np.sin(pitch)
    drop = 0.0 if kick is None else 0.005  # or a kick into the floor would start it below the surface
    centre = np.array([half - half * cos - below * sin, 0, half * sin - below * cos + drop])
    orientation, velocity = np.array([np.cos(pitch / 2), 0, np.sin(pitch / 2), 0]), np.zeros(len(body.inertia))
    velocity[:6] = 0 if kick is None else kick
    state = State(centre, orientation, velocity[:3].copy(), velocity, bend * (np.arange(len(body.springs)) == 0))
    return step_body(body, surfaces_of(rover, footing), driving_of(rover, footing), state, footing.motion)[0]


def steady_amplitude(trajectory: Trajectory, values: Floats) -> float:
    """The largest size of `values` late in a harmonic run, before the shaking fades."""
    return float(np.abs(values[_late(trajectory)]).max())


def steady_range(trajectory: Trajectory, values: Floats) -> float:
    return float(np.ptp(values[_late(trajectory)]))


def _late(trajectory: Trajectory) -> slice:
    per_cycle = round(1 / trajectory.scenario.ground.frequency / trajectory.ground.dt)
    return slice(-5 * per_cycle, -4 * per_cycle + 1)


def threshold(happens: Callable[[float], bool], low: float, high: float, rounds: int = 30) -> float:
    """The value between `low` and `high` from which on something happens."""
    for _ in range(rounds):
        middle = (low + high) / 2
        low, high = (low, middle) if happens(middle) else (middle, high)
    return (low + high) / 2


def swing_period(trajectory: Trajectory, values: Floats, start: float) -> float:
    return mean_period(values[trajectory.time > start], trajectory.ground.dt)


def mean_period(values: Floats, dt: float) -> float:
    """The mean time between upward zero crossings."""
    rising = np.flatnonzero((values[:-1] < 0) & (values[1:] >= 0))
    return float(np.diff(rising + values[rising] / (values[rising] - values[rising + 1])).mean()) * dt
