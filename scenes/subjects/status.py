"""The state that things are in at one moment: the building's once it has collapsed, and until then the robot's."""

from typing import NamedTuple

from physics.run.trajectory import Trajectory
from scenes.text import words
from scenes.theme import Theme


class Status(NamedTuple):
    who: str
    word: str
    colour: str


def status_of(run: Trajectory, time: float, theme: Theme) -> Status:
    if run.recording.at(time).collapsed:
        return Status("Building", "COLLAPSED", theme.danger)
    for own in run.robots:
        return Status("Robot", *words.status(own.at(time), theme))
    return Status("Building", "STANDING", theme.limit)
