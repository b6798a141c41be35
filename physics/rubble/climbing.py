"""The steepest slope that a robot can climb on still ground, and the `[rubble]` table.

With every wheel driven, friction μ holds it up to tan θ = μ. With wheelbase b and its centre of mass at height h,
midway between the axles, it tips backwards at tan θ = b/2h. The smaller angle rules.
"""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from physics.parameters import Parameter, Table
from physics.robots.rover import Rover
from physics.units import Floats


class Rubble(Table):
    slope: Annotated[
        float,
        Parameter(
            "Rubble slope",
            "The slope that the robot must climb.",
            "°",
            valid=(0, 80),
            slider=(0, 60),
            step=0.5,
        ),
    ] = 25.0


@dataclass(frozen=True)
class Climb:
    grip_deg: float
    tipping_deg: float
    slope_deg: float

    @property
    def limit_deg(self) -> float:
        return min(self.grip_deg, self.tipping_deg)

    @property
    def limited_by(self) -> str:
        return "friction" if self.grip_deg <= self.tipping_deg else "tipping"

    @property
    def possible(self) -> bool:
        return self.slope_deg <= self.limit_deg


def grip_limit_deg(friction: Floats | float) -> Floats:
    return np.degrees(np.arctan(np.asarray(friction)))


def climb(robot: Rover, rubble: Rubble) -> Climb:
    tipping = np.degrees(np.arctan(robot.wheelbase / (2 * robot.com_height)))
    return Climb(float(grip_limit_deg(robot.friction)), float(tipping), rubble.slope)
