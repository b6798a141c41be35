"""The motion of something that others stand on: the ground, or a floor."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from physics.compiling import helper, kernel
from physics.units import Floats


@dataclass(frozen=True)
class Motion:
    """Absolute motion in x, y and z (up), at equal steps from t = 0.

    Within a step the acceleration is the parabola through its two end values that also gives the step's
    change of velocity. For the ground that parabola is a straight line.
    """

    dt: float
    velocity: Floats  # (samples, 3) m/s
    acceleration: Floats  # (samples, 3) m/s²

    @classmethod
    def from_acceleration(cls, dt: float, acceleration: Floats) -> Self:
        """The motion from rest under an acceleration that is linear between samples."""
        return cls(dt, _velocity(acceleration, dt), acceleration)

    @property
    def duration(self) -> float:
        return (len(self.acceleration) - 1) * self.dt

    def until(self, samples: int) -> Self:
        return type(self)(self.dt, self.velocity[:samples], self.acceleration[:samples])

    def acceleration_at(self, times: Floats) -> Floats:
        """(..., 3), at any times within the run."""
        place = np.clip(times / self.dt, 0, len(self.acceleration) - 1.000001)
        step, share = place.astype(int), (place % 1)[..., None]
        start, end = self.acceleration[step], self.acceleration[step + 1]
        middle_bulge = 1.5 * ((self.velocity[step + 1] - self.velocity[step]) / self.dt - (start + end) / 2)
        return start + share * (end - start + 4 * middle_bulge * (1 - share))

    @cached_property
    def horizontal_peak(self) -> float:
        """Of the acceleration."""
        return float(peak_acceleration(self.acceleration, self.velocity, self.dt))


@dataclass(frozen=True)
class Moment:
    """A time, held within equal steps from t = 0."""

    time: float
    step: int
    fraction: float

    @classmethod
    def at(cls, time: float, dt: float, samples: int) -> Self:
        time = min(max(time, 0.0), (samples - 1) * dt)
        step = min(int(time / dt), samples - 2)
        return cls(time, step, min(time / dt - step, 1.0))

    def of(self, samples: Floats) -> Floats:
        return samples[self.step] + self.fraction * (samples[self.step + 1] - samples[self.step])


def integrate(acceleration: Floats, dt: float) -> tuple[Floats, Floats]:
    """Velocity and displacement from rest, exact for an acceleration that is linear between samples."""
    before, after = acceleration[:-1], acceleration[1:]
    velocity, displacement = _velocity(acceleration, dt), np.zeros_like(acceleration)
    np.cumsum(velocity[:-1] * dt + (2 * before + after) * (dt * dt / 6), axis=0, out=displacement[1:])
    return velocity, displacement


def _velocity(acceleration: Floats, dt: float) -> Floats:
    velocity = np.zeros_like(acceleration)
    np.cumsum((acceleration[:-1] + acceleration[1:]) * (dt / 2), axis=0, out=velocity[1:])
    return velocity


def subdivide(samples: Floats, parts: int) -> Floats:
    """The same broken line, (samples, axes), with every step cut into equal parts."""
    if parts == 1:
        return samples
    fine = np.empty(((len(samples) - 1) * parts + 1, samples.shape[1]))
    fine[-1] = samples[-1]
    change = np.diff(samples, axis=0)
    for part in range(parts):
        fine[part:-1:parts] = samples[:-1] + change * (part / parts)
    return fine


@helper(inline="llvm")
def bulge(acceleration: Floats, velocity: Floats, dt: float, step: int, axis: int) -> float:
    """How far the middle of a step's parabola lies from the straight line between its ends."""
    mean = (velocity[step + 1, axis] - velocity[step, axis]) * (1 / dt)
    return 1.5 * (mean - 0.5 * (acceleration[step, axis] + acceleration[step + 1, axis]))


@helper()
def parabola(start: float, end: float, middle_bulge: float, fraction: float) -> float:
    return start + fraction * (end - start + 4 * middle_bulge * (1 - fraction))


@helper()
def _sampled_peak(values: Floats) -> float:
    squared = 0.0
    for sample in range(len(values)):
        squared = max(squared, values[sample, 0] ** 2 + values[sample, 1] ** 2)
    return np.sqrt(squared)


@helper(inline="llvm")
def _raise_peak(peak: float, values: Floats, step: int, bulge_x: float, bulge_y: float) -> float:
    """`peak`, which no sample passes, raised to the largest horizontal magnitude within one step."""
    x0, y0, x1, y1 = values[step, 0], values[step, 1], values[step + 1, 0], values[step + 1, 1]
    room = peak - abs(bulge_x) - abs(bulge_y)
    if room < 0 or max(x0 * x0 + y0 * y0, x1 * x1 + y1 * y1) > room * room:
        for part in range(1, 16):
            x, y = parabola(x0, x1, bulge_x, part / 16), parabola(y0, y1, bulge_y, part / 16)
            peak = max(peak, np.sqrt(x * x + y * y))
    return peak


@kernel()
def peak_acceleration(acceleration: Floats, velocity: Floats, dt: float) -> float:
    peak = _sampled_peak(acceleration)
    for step in range(len(acceleration) - 1):
        x, y = bulge(acceleration, velocity, dt, step, 0), bulge(acceleration, velocity, dt, step, 1)
        peak = _raise_peak(peak, acceleration, step, x, y)
    return peak


@kernel()
def peak_displacement(displacement: Floats, velocity: Floats, dt: float) -> float:
    """The largest horizontal magnitude, between the samples too."""
    peak = _sampled_peak(displacement)
    for step in range(len(displacement) - 1):
        x = (velocity[step, 0] - velocity[step + 1, 0]) * dt / 8
        y = (velocity[step, 1] - velocity[step + 1, 1]) * dt / 8
        peak = _raise_peak(peak, displacement, step, x, y)
    return peak
