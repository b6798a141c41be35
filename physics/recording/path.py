"""What one robot did during a run."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from physics.errors import unknown_name
from physics.motion import Moment
from physics.units import Floats


class Contact(IntEnum):
    """How a body touches its floor, from the mildest to the gravest."""

    GRIPPING = 0
    SLIPPING = 1
    ROCKING = 2
    SLIDE_ROCKING = 3
    AIRBORNE = 4
    TOPPLED = 5
    FALLEN = 6


LEAST_ROCKING = 0.01  # degrees


@dataclass(frozen=True)
class Signal:
    unit: str
    values: Floats  # (samples,)


@dataclass(frozen=True)
class BodyState:
    """One moment of a `BodyPath`."""

    time: float
    position: Floats
    orientation: Floats
    contact: Contact
    signals: dict[str, float]
    doing: str = ""  # where there is a better word than the contact's


@dataclass(frozen=True)
class BodyPath:
    """A body's motion relative to its floor, at the floor's samples."""

    dt: float  # s
    position: Floats  # (samples, 3) m: the middle of its footprint, from where it started
    orientation: Floats  # (samples, 4): unit quaternions (w, x, y, z)
    contact: NDArray[np.int8]  # (samples,): the `Contact` during the step that ends there
    signals: Mapping[str, Signal]
    slip_distance: float  # m, along its path on the floor
    peak_slip: float  # m, from where it started
    final_slip: tuple[float, float]  # m, where it last touched the floor
    arrival: float | None = None  # s, at the top of the slope
    results: Mapping[str, float] = field(default_factory=dict)  # the results of its own kind, with units in their names
    idle: tuple[str, ...] = ()  # signals of its kind that are left out while they are zero throughout

    @property
    def outcome(self) -> str:
        gravest = int(self.contact.max())
        happened = {
            "fell": gravest == Contact.FALLEN,
            "toppled": gravest == Contact.TOPPLED,
            "rocked": gravest >= Contact.ROCKING and self.peak_tilt_deg > LEAST_ROCKING,
            "lifted": gravest == Contact.AIRBORNE,
            "slipped": self.slip_distance > 0 or Contact.SLIPPING.value in self.contact,
        }
        return next((outcome for outcome, so in happened.items() if so), "gripped")

    def episodes(self) -> list[tuple[Contact, int, int]]:
        """Each unbroken stretch of one contact state: the state, its first sample, and the one after its last."""
        edges = [0, *(np.flatnonzero(np.diff(self.contact)) + 1).tolist(), len(self.contact)]
        return [(Contact(int(self.contact[first])), first, end) for first, end in pairwise(edges)]

    @property
    def peak_tilt_deg(self) -> float:
        """The largest angle between the body's own up and that of the surface under it."""
        return float(np.hypot(self.values("tilt_x"), self.values("tilt_y")).max()) if "tilt_x" in self.signals else 0.0

    def values(self, name: str) -> Floats:
        if name in self.signals:
            return self.signals[name].values
        if name in self.idle:
            return np.zeros(len(self.contact))
        raise unknown_name("signal", name, [*self.signals, *self.idle])

    @cached_property
    def time(self) -> Floats:
        return np.arange(len(self.contact)) * self.dt

    def at(self, time: float) -> BodyState:
        moment = Moment.at(time, self.dt, len(self.contact))
        orientation = moment.of(self.orientation)
        signals = {name: float(moment.of(signal.values)) for name, signal in self.signals.items()}
        return BodyState(
            moment.time,
            moment.of(self.position),
            orientation / np.linalg.norm(orientation),
            Contact(int(self.contact[moment.step + 1 if moment.fraction else moment.step])),
            dict.fromkeys(self.idle, 0.0) | signals,
        )
