"""Several robots on one floor: their names, their colours, their places and their graph."""

from collections import Counter

import numpy as np

from physics.trajectory import Trajectory
from physics.units import Floats
from scenes.charts.chart import Chart
from scenes.charts.histories import history
from scenes.robots import presenter_of

_COLOURS = ("robot", "roof", "limit", "danger", "tilt", "both", "ghost", "ground", "ink", "muted")
_GAP, _STAGGER = 0.22, 0.35  # m


def entrants(run: Trajectory) -> list[tuple[str, str, Trajectory]]:
    """Each one's name, the name of its colour, and its run."""
    runs, seen, named = (run, *run.beside), Counter[str](), []
    for index, own in enumerate(runs):
        kind = own.scenario.robot.kind
        seen[kind] += 1
        named.append((f"{kind} {seen[kind]}" if seen[kind] > 1 else kind, _COLOURS[index % len(_COLOURS)], own))
    return named


def places(run: Trajectory) -> Floats:
    """(robots, 3), from the floor's middle: in a row along x, so that none hides another from the side."""
    widths = np.array([presenter_of(own.scenario).size + _GAP for own in (run, *run.beside)])
    x = np.cumsum(widths) - widths / 2 - widths.sum() / 2
    x *= min(1, 0.8 * run.structure.floor_width / widths.sum())
    return np.column_stack([x, _STAGGER * (-1.0) ** np.arange(len(x)) * bool(run.beside), 0 * x])


def off_course(run: Trajectory) -> Chart:
    curves = [(colour, name, np.interp(run.time, own.time, own.off_course)) for name, colour, own in entrants(run)]
    return history(run, "Thrown off course", "Distance", "m", *curves)
