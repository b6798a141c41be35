"""No side's wheels may turn much faster than the ground passes under them, or speed up all at once."""

import numpy as np

from physics.contact.clock import TICK
from physics.control.controller import Action, Observation
from physics.rotations import matrices_of
from physics.units import Floats

WHEELSPIN = 0.45  # m/s
_ACCELERATION = 2.5  # m/s², at the rims


class TractionControl:
    def __init__(self, track: float) -> None:
        self._levers, self._speeds = track / 2 * np.array([-1, 1]), np.zeros(2)

    def speeds(self, wanted: Action, seen: Observation) -> Floats:
        """The left and right rims', for the next tick."""
        velocity = seen["velocity"]
        sides = velocity[:3] @ matrices_of(seen["pose"][3:])[:, 0] + velocity[5] * self._levers
        gripping = np.clip(wanted, np.minimum(sides, 0) - WHEELSPIN, np.maximum(sides, 0) + WHEELSPIN)
        self._speeds += (gripping - self._speeds).clip(-_ACCELERATION * TICK, _ACCELERATION * TICK)
        return self._speeds
