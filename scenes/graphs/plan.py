"""The robot's path from above."""

from dataclasses import replace

import numpy as np

from physics.trajectory import Trajectory
from physics.units import Floats
from scenes.graphs.chart import Chart, Curve, Dot, Mark, Plot, spanning

_MOST_POINTS = 3000


def plan(run: Trajectory, *marks: Curve | Dot, title: str = "Path from above") -> Chart:
    """`marks` stand behind the path, and are measured from where the robot started."""
    x, y = run.robot.position[:: len(run.time) // _MOST_POINTS + 1, :2].T

    def now(time: float) -> tuple[Mark, ...]:
        return (Dot("ink", *run.at(time).position[:2]),)

    path = Curve("robot", x, y, "robot" * bool(marks), 1.2, main=True)
    xs: list[Floats | float] = [mark.x for mark in (path, *marks)]
    along = spanning("x", "m", *xs, least=1e-3)
    across = spanning("y", "m", *(mark.y for mark in (path, *marks)), least=0.4 * (along.high - along.low))
    # One unit serves both axes.
    widest = float(np.abs([along.low, along.high]).max())
    return Chart(title, along, (Plot(replace(across, sized=widest), (*marks, path), now),))
