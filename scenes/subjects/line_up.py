"""Several robots on one floor: their names, their colours and their graph."""

from collections import Counter

import numpy as np

from physics.run.robot_run import RobotRun
from physics.run.trajectory import Trajectory
from scenes.charts.chart import Chart
from scenes.charts.histories import history

_COLOURS = ("robot", "roof", "limit", "danger", "tilt", "both", "ghost", "ground", "ink", "muted")


def entrants(run: Trajectory) -> list[tuple[str, str, RobotRun]]:
    """Each one's name, the name of its colour, and its run."""
    seen, named = Counter[str](), []
    for index, own in enumerate(run.robots):
        kind = own.robot.kind
        seen[kind] += 1
        named.append((f"{kind} {seen[kind]}" if seen[kind] > 1 else kind, _COLOURS[index % len(_COLOURS)], own))
    return named


def off_course(run: Trajectory) -> Chart:
    curves = [(colour, name, np.interp(run.time, own.path.time, own.off_course)) for name, colour, own in entrants(run)]
    return history(run, "Thrown off course", "Distance", "m", *curves)
