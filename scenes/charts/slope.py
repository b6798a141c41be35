"""The climbable slope against friction, at rest and under the present shaking."""

import numpy as np

from physics.robots.rover.climbing import grip_limit_deg, shaken
from physics.run.trajectory import Trajectory
from scenes.charts.chart import Band, Chart, Curve, Dot, Mark, Plot, Scale, level
from scenes.text import words


def slope(run: Trajectory) -> Chart:
    climb, friction = run.climb, run.rover.friction
    frictions = np.linspace(0, max(1.5, 1.1 * friction), 120)
    grip = grip_limit_deg(run.rover, frictions)
    limit = np.minimum(grip, min(climb.tipping_deg, climb.motor_deg))
    in_quake = shaken(climb, run.response.leans)
    quake_limit = np.minimum(run.response.leans.grip_limit_deg(grip), min(in_quake.tipping_deg, in_quake.motor_deg))
    marks: tuple[Mark, ...] = (
        Band("limit", frictions, 0, limit),
        Band("limit", frictions, 0, quake_limit),
        Curve("limit", frictions, grip, "grip", 0.8, dashed=True),
        Curve("limit", frictions, limit, weight=1.3, main=True),
        level("danger", climb.tipping_deg, "tipping"),
        *[level("muted", climb.motor_deg, "motor")] * (climb.motor_deg < 90),
        Curve("roof", frictions, quake_limit, weight=1.0),
        level("ground", climb.slope_deg, f"rubble {climb.slope_deg:g}°"),
        Dot("robot", friction, climb.limit_deg, words.climb_limit(climb), main=True),
        Dot("roof", friction, in_quake.limit_deg, f"shaken {in_quake.limit_deg:.1f}°"),
    )
    top = min(90.0, max(70.0, climb.tipping_deg + 12, climb.slope_deg + 12))
    return Chart(
        "Climbable slope",
        Scale("Friction μ", "", 0, frictions[-1], sets="robot.friction"),
        (Plot(Scale("Slope", "°", 0, top), marks),),
    )
