"""The steepest slope that a robot can climb.

With every wheel driven, friction μ holds it up to tan θ = μ. With wheelbase b and its centre of mass at height h,
midway between the axles, one driven axle holds it up to tan θ = μb/2(b ∓ μh), minus for the rear one. It tips backwards
at tan θ = b/2h, and a motor that pulls a share P of its weight stalls at sin θ = P. The smallest angle rules.

Shaking leans gravity, and the slope is in effect that much steeper.
"""

from dataclasses import dataclass

import numpy as np

from physics.ground.leans import Leans
from physics.recording.path import BodyPath
from physics.robots.rover.parameters import Rover
from physics.rubble.parameters import Rubble
from physics.units import Floats

_LOST_GROUND = 0.05  # m


@dataclass(frozen=True)
class Climb:
    grip_deg: float
    tipping_deg: float
    motor_deg: float
    slope_deg: float

    @property
    def limit_deg(self) -> float:
        return min(self.grip_deg, self.tipping_deg, self.motor_deg)

    @property
    def limited_by(self) -> str:
        limits = {"friction": self.grip_deg, "tipping": self.tipping_deg, "motor": self.motor_deg}
        return min(limits, key=limits.__getitem__)

    @property
    def possible(self) -> bool:
        return self.slope_deg <= self.limit_deg


def grip_limit_deg(robot: Rover, friction: Floats | float) -> Floats:
    friction, base = np.asarray(friction), robot.wheelbase
    if robot.drive.wheels == "all":
        return np.degrees(np.arctan(friction))
    shift = friction * robot.whole_com_height * (1 if robot.drive.wheels == "front" else -1)
    return np.degrees(np.minimum(np.arctan2(friction * base, 2 * (base + shift)), np.arctan(friction)))


def climb(robot: Rover, rubble: Rubble) -> Climb:
    tipping = np.degrees(np.arctan(robot.wheelbase / (2 * robot.whole_com_height)))
    motor = np.degrees(np.arcsin(min(robot.drive.motor or 1, 1)))
    return Climb(float(grip_limit_deg(robot, robot.friction)), float(tipping), float(motor), rubble.slope)


def shaken(at_rest: Climb, leans: Leans) -> Climb:
    motor = leans.limit_deg(at_rest.motor_deg) if at_rest.motor_deg < 90 else 90.0
    return Climb(
        float(leans.grip_limit_deg(at_rest.grip_deg)), leans.limit_deg(at_rest.tipping_deg), motor, at_rest.slope_deg
    )


def starting_place(robot: Rover, length: float) -> float:
    """Of its middle, in m from the slope's foot. It parks near the top, and climbs from near the foot."""
    return min(robot.wheelbase / 2 + 0.5, length / 2 - 0.05) if robot.drive.speed else highest_place(robot, length)


def highest_place(robot: Rover, length: float) -> float:
    return max(length - robot.wheelbase / 2 - 0.35, length / 2)


def way_gained(path: BodyPath, slope_deg: float) -> Floats:
    """m up the slope, from where it started."""
    return path.position @ np.array([np.cos(np.radians(slope_deg)), 0, np.sin(np.radians(slope_deg))])


def climb_outcome(robot: Rover, path: BodyPath, slope_deg: float, dt: float) -> str:
    way = way_gained(path, slope_deg)
    last_second = way[-min(round(1 / dt), len(way) - 1) - 1 :]
    happened = {
        "fell off": path.outcome == "fell",
        "tipped over": path.outcome == "toppled",
        "reached the top": path.arrival is not None,
        "slid back": way.max() - way[-1] > (_LOST_GROUND if robot.drive.speed else 1e-4),
        "held": not robot.drive.speed or len(way) * dt < robot.drive.start,
        "stalled": last_second[-1] - last_second[0] < 0.05 * robot.drive.speed,
    }
    return next((outcome for outcome, so in happened.items() if so), "still climbing")
