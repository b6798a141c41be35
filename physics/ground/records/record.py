"""A record: channels of ground acceleration."""

import re
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from physics.errors import InputError, listing
from physics.units import GRAVITY, Floats


class NotAcceleration(InputError):
    """A file that may be sound, but holds something else. Inside an archive it is passed over."""


class MissingDetail(InputError):
    """The file does not state its unit or its step, and neither is ever guessed."""

    def __init__(self, name: str, needs: tuple[str, ...], units: str = "units=", dt: str = "dt=") -> None:
        self.name, self.needs = name, needs
        words = {"units": ("unit of acceleration", f"{units}g"), "dt": ("time step", f"{dt}0.01")}
        lacks, example = zip(*(words[need] for need in needs), strict=True)
        super().__init__(
            f"{name} does not state its {listing(lacks)}; give {'them' if len(needs) > 1 else 'it'} "
            f"as in {' '.join(example)}."
        )

    def cured_by(self, *, units: str, dt: str) -> Self:
        """The same error, in the words of another command."""
        return type(self)(self.name, self.needs, units, dt)


@dataclass(frozen=True)
class Channel:
    """One component: its `acceleration` in m/s², at steps of `dt` seconds. A vertical one is positive upwards."""

    name: str
    dt: float
    acceleration: Floats
    vertical: bool = False

    @property
    def duration(self) -> float:
        return (len(self.acceleration) - 1) * self.dt

    @property
    def time(self) -> Floats:
        return np.arange(len(self.acceleration)) * self.dt

    @property
    def pga_g(self) -> float:
        return float(np.abs(self.acceleration).max() / GRAVITY)


_UP = re.compile(r"\b(up|u-?d\d?|ver(t(ical|ikal)?)?|vrt|v|z|[a-z][nhlg]z|(acc?|accel|g)z)\b")
_DOWN = re.compile(r"\b(down|dwn|dn)\b")


def _named_for(axis: str, channel: Channel) -> bool:
    return bool(re.search(rf"\b(acc?|accel|a|g)?{axis}\b", channel.name.lower().replace("_", " ")))


def oriented(name: str, dt: float, acceleration: Floats, direction: str | None = None) -> Channel:
    """A channel that is vertical if `direction`, by default its name, says so."""
    words = (name if direction is None else direction).lower().replace("_", " ")
    up = bool(_UP.search(words))
    if _DOWN.search(words) and not re.search(r"\bup\b", words):
        return Channel(name, dt, -acceleration, vertical=True)
    return Channel(name, dt, acceleration, vertical=up)


@dataclass(frozen=True)
class Record:
    """The channels of one file, in its order, with anything about them that deserves a warning."""

    title: str
    format: str
    channels: tuple[Channel, ...]
    cautions: tuple[str, ...] = ()
    origin: dict[str, Any] = field(default_factory=dict, compare=False)  # the `ground.*` keys that read it again

    def components(self) -> list[Channel | None]:
        """The channels for x, y and z: two horizontals and the vertical. A lone channel is x."""
        if len(self.channels) == 1:
            return [self.channels[0], None, None]
        horizontals = [channel for channel in self.channels if not channel.vertical]
        x, y = (*horizontals, None, None)[:2]
        if x and y and _named_for("y", x) and _named_for("x", y):
            x, y = y, x
        return [x, y, next((channel for channel in self.channels if channel.vertical), None)]

    def channel(self, name: str | None = None) -> Channel:
        """The channel with that name, or with that word in its name; by default the first horizontal one."""
        if name is None:
            return self.components()[0] or self.channels[0]
        wanted = " ".join(name.lower().split())
        names = [" ".join(channel.name.lower().split()) for channel in self.channels]
        for pattern in (rf"^{re.escape(wanted)}$", rf"(?<!\w){re.escape(wanted)}(?!\w)"):
            found = [index for index, known in enumerate(names) if re.search(pattern, known)]
            if len(found) == 1:
                return self.channels[found[0]]
        choices = listing(f'"{channel.name}"' for channel in self.channels)
        raise InputError(f'"{name}" does not name one channel of this record; choose {choices}.')
