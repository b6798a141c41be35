"""The robot's path from above."""

from physics.run.trajectory import Trajectory
from scenes.charts.chart import Chart, Curve, Dot, Mark, Plot, spanning

_MOST_POINTS = 3000


def plan(run: Trajectory, *marks: Curve | Dot, title: str = "Path from above") -> Chart:
    """`marks` stand behind the path, and are measured from where the robot started."""
    x, y = run.robot.position[:: len(run.time) // _MOST_POINTS + 1, :2].T

    def now(time: float) -> tuple[Mark, ...]:
        return (Dot("ink", *run.robot.at(time).position[:2]),)

    path = Curve("robot", x, y, "robot" * bool(marks), 1.2, main=True)
    along, across = (
        spanning(axis, "m", *(getattr(mark, axis) for mark in (path, *marks)), least=1e-3) for axis in "xy"
    )
    return Chart(title, along, (Plot(across, (*marks, path), now),), true_to_scale=True)
