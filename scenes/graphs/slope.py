"""The climbable slope against friction."""

import numpy as np

from physics.rubble.climbing import grip_limit_deg
from physics.trajectory import Trajectory
from scenes import words
from scenes.graphs.chart import Band, Chart, Curve, Dot, Plot, Scale, level


def slope(run: Trajectory) -> Chart:
    climb, friction = run.climb, run.scenario.robot.friction
    frictions = np.linspace(0, max(1.5, 1.1 * friction), 120)
    grip = grip_limit_deg(frictions)
    limit = np.minimum(grip, climb.tipping_deg)
    marks = (
        Band("limit", frictions, 0, limit),
        Curve("limit", frictions, grip, "grip", 0.8, dashed=True),
        Curve("limit", frictions, limit, weight=1.3, main=True),
        level("danger", climb.tipping_deg, "tipping"),
        level("ground", climb.slope_deg, f"rubble {climb.slope_deg:g}°"),
        Dot("robot", friction, climb.limit_deg, words.climb_limit(climb), main=True),
    )
    top = min(90.0, max(70.0, climb.tipping_deg + 12, climb.slope_deg + 12))
    return Chart(
        "Climbable slope",
        Scale("Friction μ", "", 0, frictions[-1], sets="robot.friction"),
        (Plot(Scale("Slope", "°", 0, top), marks),),
    )
