"""What any body did during a run."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from physics.units import Floats

UPRIGHT = np.array([1.0, 0.0, 0.0, 0.0])


class Contact(IntEnum):
    """How a body touches its floor, from the mildest to the gravest."""

    GRIPPING = 0
    SLIPPING = 1
    FALLEN = 2


OUTCOMES = {Contact.GRIPPING: "gripped", Contact.SLIPPING: "slipped", Contact.FALLEN: "fell"}


@dataclass(frozen=True)
class Signal:
    unit: str
    values: Floats  # (samples,)


@dataclass(frozen=True)
class BodyPath:
    """A body's motion relative to its floor, at the floor's samples."""

    position: Floats  # (samples, 3) m: the middle of its footprint, from where it started
    orientation: Floats  # (samples, 4): unit quaternions (w, x, y, z)
    contact: NDArray[np.int8]  # (samples,): the `Contact` during the step that ends there
    signals: Mapping[str, Signal]
    slip_distance: float  # m, along its path on the floor
    peak_slip: float  # m, from where it started
    final_slip: tuple[float, float]  # m, where it last touched the floor

    @property
    def outcome(self) -> str:
        return OUTCOMES[Contact(int(self.contact.max()))]

    def episodes(self) -> list[tuple[Contact, int, int]]:
        """Each unbroken stretch of one contact state: the state, its first sample, and the one after its last."""
        edges = [0, *(np.flatnonzero(np.diff(self.contact)) + 1).tolist(), len(self.contact)]
        return [(Contact(int(self.contact[first])), first, end) for first, end in pairwise(edges)]

    @property
    def peak_tilt(self) -> float:
        """The largest angle between the body's own up and the vertical, in radians."""
        return float(2 * np.arcsin(np.hypot(self.orientation[:, 1], self.orientation[:, 2]).max()))
