"""Graphs that several kinds of robot share."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from physics.robots.robot import Robot
from physics.run.trajectory import Trajectory
from physics.units import Floats
from scenes.charts.chart import Chart, Curve, Dot, Mark, Plot, Scale, absent, level, spanning, upright
from scenes.charts.histories import history
from scenes.text import words

_SWEEP_POINTS = 48


def travel(run: Trajectory) -> Chart:
    x, y, _ = run.robot.position.T
    return history(
        run, "Way travelled", "Distance", "m", ("robot", "x", x), *[("tilt", "y", y)] * bool(np.abs(y).max() > 1e-9)
    )


def stacked(*charts: Chart) -> Chart:
    """Under the first one's title."""
    return replace(charts[0], plots=tuple(plot for chart in charts for plot in chart.plots))


def last_cycles(run: Trajectory, title: str, *quantities: tuple[str, str, str, Floats]) -> Chart:
    """Two cycles of a mechanism, at the end of the run. Each quantity is a name, a unit, a colour and values."""
    cycle = run.scenario.robot.cycle
    if not 0 < 2 * cycle <= run.duration:
        return absent(title, "it makes no two cycles")
    phase = run.time / cycle - (int(run.duration / cycle + 1e-9) - 2)
    own = (phase > -1e-9) & (phase < 2 + 1e-9)

    def now(time: float) -> tuple[Mark, ...]:
        return (upright("ink", (time / cycle + phase[0]) % 2),)

    plots = tuple(
        Plot(
            spanning(name, unit, 0, values[own]), (Curve(colour, phase[own], values[own], weight=1.2, main=True),), now
        )
        for name, unit, colour, values in quantities
    )
    return Chart(title, Scale("Cycles, at the run's end", "", 0, 2), plots)


@lru_cache(maxsize=16)
def swept(measure: Callable[[Any], float], robot: Robot, key: str, low: float, high: float, count: int) -> Floats:
    """(2, count): the values of one parameter, and the measure of each."""
    values = np.linspace(low, high, count).tolist()
    return np.array([values, [measure(robot.model_copy(update={key: value})) for value in values]])


def speed_against(
    run: Trajectory,
    steady_speed: Callable[[Any], float],
    key: str,
    scale: Scale,
    *marks: Mark,
    best: bool = False,
    own: float | None = None,
) -> Chart:
    """On a still floor, with this robot marked."""
    robot = run.scenario.robot
    own = getattr(robot, key) if own is None else own
    scale = replace(scale, low=min(scale.low, own), high=max(scale.high, own), sets=f"robot.{key}")
    others = robot.model_copy(update={key: scale.low})  # so that the curve is kept while this slider moves
    values, speeds = swept(steady_speed, others, key, scale.low, scale.high, _SWEEP_POINTS)
    speed, fastest = steady_speed(robot), np.abs(speeds).argmax()
    y = spanning("Speed", "m/s", 0, speeds, speed, least=1e-4)
    shown = (
        level("muted", 0),
        Curve("roof", values, speeds, weight=1.2, main=True),
        Dot("robot", own, speed, words.speed(speed, max(-y.low, y.high) / 1.1), main=True),
        *[Dot("limit", values[fastest], speeds[fastest], "best")] * best,
        *marks,
    )
    return Chart(f"Speed against {scale.name.lower()}", scale, (Plot(y, shown),))
