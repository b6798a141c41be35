"""A robot from a file in the contact engine: its wheels, if it has been told which they are, and its own actuators."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from physics.contact.rig import Rig
from physics.robots.imported.parameters import Imported
from physics.units import Floats

if TYPE_CHECKING:
    from physics.contact.engine import Engine


class Joints(Rig):
    def __init__(self, engine: "Engine", name: str, robot: Imported) -> None:
        from physics.robots.imported.machine import HOLDING, PREFIX

        machine = self._machine = robot.machine
        self.joints, self.signals, self.track = machine.joints, machine.signals, machine.track
        self.actuators = machine.motors
        self._rests, self._read = np.array([own.rest for own in self.actuators]), engine.state_reader(name)
        self._control = engine.actuator_driver([PREFIX + own.name for own in machine.motors], HOLDING)
        self._slip = engine.slip_reader(name)
        wheels = [PREFIX + own for side in machine.sides for own in side]
        self._side = np.repeat((0, 1), [len(side) for side in machine.sides])
        if wheels:
            self._roll, self._read_wheels = engine.motor_driver(wheels), engine.joint_reader(wheels)

    def drive(self, action: Floats) -> None:
        self._turn_the_wheels(action)
        self._control(action[2:] if self.track else action, False)

    def hold(self, sides: Floats) -> None:
        self._turn_the_wheels(sides)
        self._control(self._rests, True)

    def _turn_the_wheels(self, action: Floats) -> None:
        if self.track:
            self._roll(action[self._side] / self._machine.radii, self._machine.torques)

    def read_joints(self) -> tuple[Floats, Floats]:
        return self._read()

    def wheels(self) -> tuple[float, float, float, float]:
        if not self.track:
            return super().wheels()
        ways, speeds = (own * self._machine.radii for own in self._read_wheels())
        return float(ways[self._side == 0].mean()), float(ways[self._side == 1].mean()), float(speeds.mean()), 0.0

    def slip(self) -> float | None:
        return None if self.track else self._slip()

    def read_signals(self) -> Sequence[float]:
        return list(self._read()[0].tolist())
