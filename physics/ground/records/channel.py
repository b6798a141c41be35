"""One sensor's acceleration, with what its file says about the sensor."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from physics.ground.records import naming
from physics.units import GRAVITY, Floats

_LEAST_OFFSET = 0.001 * GRAVITY
_FEWEST_FOR_AN_OFFSET = 20  # samples


@dataclass(frozen=True)
class Channel:
    """One component: its `acceleration` in m/s², at steps of `dt` seconds. A vertical one is positive upwards."""

    name: str
    dt: float
    acceleration: Floats
    vertical: bool = False
    direction: str = ""  # from `naming.direction_of`; empty if the file names none
    location: str = ""  # channels are components of one motion only if they share it
    off_ground: bool = False  # on a structure, or down a borehole
    number: int | None = None  # the agency's own, at its station
    start: float | None = None  # s since 1970, where the components' clocks may differ

    @property
    def duration(self) -> float:
        return (len(self.acceleration) - 1) * self.dt

    @property
    def time(self) -> Floats:
        return np.arange(len(self.acceleration)) * self.dt

    @property
    def pga_g(self) -> float:
        return float(np.abs(self.acceleration).max() / GRAVITY)

    @cached_property
    def offset_g(self) -> float:
        """Its mean, if that alone builds up far more speed than the shaking does; otherwise zero."""
        mean, count = self.acceleration.mean(), len(self.acceleration)
        if abs(mean) < _LEAST_OFFSET or count < _FEWEST_FOR_AN_OFFSET:
            return 0.0
        return float(mean / GRAVITY) if abs(mean) * count > 2 * np.ptp(np.cumsum(self.acceleration - mean)) else 0.0


def oriented(name: str, dt: float, acceleration: Floats, pointing: str | None = None, location: str = "") -> Channel:
    """A channel that points where `pointing`, by default its name, says. One that points down is turned over."""
    direction = naming.direction_of(name if pointing is None else pointing)
    if direction == naming.DOWN:
        direction, acceleration = naming.UP, -acceleration
    off_ground = bool(location) and not naming.is_ground(location)
    return Channel(name, dt, acceleration, direction == naming.UP, direction, location, off_ground)


def named_at(name: str, location: str) -> str:
    """A station has many channels of one direction."""
    return f"{name} ({location})" if location else name
