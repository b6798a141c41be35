"""One robot's part of a recording."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from physics.control.mission import UNDER_WAY
from physics.motion import Motion
from physics.recording.path import BodyPath, BodyState, Contact
from physics.recording.recording import DOING, OUTCOME, Recording
from physics.robots.footing import still
from physics.robots.kinds import ride
from physics.robots.robot import Robot
from physics.units import Floats
from physics.world.world import Station


@dataclass(frozen=True, eq=False)
class RobotRun:
    name: str
    robot: Robot
    recording: Recording

    @property
    def path(self) -> BodyPath:
        return self.recording.paths[self.name]

    @property
    def station(self) -> Station:
        return self.recording.world.stations[self.name]

    @property
    def outcome(self) -> str:
        """Of its mission if it is driven, and else the gravest that befell it."""
        if ended := self.recording.latest(self.name, OUTCOME):
            return ended.value
        return UNDER_WAY if self.recording.latest(self.name, DOING) else self.path.outcome

    def at(self, time: float) -> BodyState:
        state = self.recording.state(self.name, time)
        event = self.recording.latest(self.name, DOING, state.time)
        return replace(state, doing=event.value if event else self.robot.words.get(state.contact, ""))

    @cached_property
    def off_course(self) -> Floats:
        """(samples,) m in plan, from where the same robot would be on a still floor. It stays as it is after a fall."""
        path, samples = self.path, np.arange(len(self.path.contact))
        calm, last = ride(self.robot, still(path.dt, samples[-1])), np.count_nonzero(path.contact != Contact.FALLEN) - 1
        return np.hypot(*(path.position - calm.position)[:, :2].T)[np.minimum(samples, last)]


def floor_under(recording: Recording, robots: Sequence[RobotRun]) -> Motion:
    """The motion of the first one's own spot; without a robot, of the roof's middle."""
    response = recording.response
    for own in robots:
        return response.motion(recording.world.body(own.name).carrier, own.station.home[:2])
    return response.motion(response.structure.level_names[response.structure.roof])
