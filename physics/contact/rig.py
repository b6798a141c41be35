"""What a robot in the contact engine offers to whoever drives it: its actuators, its joints and its wheels."""

from collections.abc import Mapping, Sequence

import numpy as np

from physics.robots.actuator import Actuator
from physics.units import Floats


class Rig:
    """A kind's own is made from the engine, the robot's name and its keys. This one has nothing that moves."""

    track = 0.0  # m between its left and right wheels. If it has any, an action begins with their rims' speeds
    actuators: tuple[Actuator, ...] = ()  # the other entries of an action
    joints: tuple[str, ...] = ()
    signals: Mapping[str, str] = {}  # the units, by name, of what else is recorded of it

    def drive(self, action: Floats) -> None:
        """For the next tick."""

    def hold(self, sides: Floats) -> None:
        """For a tick in which nobody commands its `actuators`. `sides` are its wheels' speeds, if it has any."""
        self.drive(np.append(sides, [own.rest for own in self.actuators]) if self.actuators else sides)

    def read_joints(self) -> tuple[Floats, Floats]:
        """Their positions in rad or m, and their speeds."""
        return np.zeros(0), np.zeros(0)

    def wheels(self) -> tuple[float, float, float, float]:
        """How far the left and the right rims have turned, the rims' mean speed, and the first strut's lift."""
        return 0.0, 0.0, 0.0, 0.0

    def slip(self) -> float | None:
        """m/s, if that cannot be told from its wheels' speed and its own."""
        return None

    def read_signals(self) -> Sequence[float]:
        return ()
