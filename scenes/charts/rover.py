"""Graphs of the rover as a body: its tilt, the way it leaves rest, its drive and its mast."""

import numpy as np

from physics.recording.path import LEAST_ROCKING
from physics.robots.rover.body import friction_to_rock, lifting_acceleration
from physics.robots.rover.climbing import highest_place, starting_place, way_gained
from physics.run.trajectory import Trajectory
from scenes.charts.chart import Band, Chart, Curve, Dot, Mark, Note, Plot, Scale, reach
from scenes.charts.histories import along, clock, main_direction, pair


def tilt(run: Trajectory) -> Chart:
    """About the axles or about a side, whichever it leans over more."""
    lean, robot = pair(run, "tilt"), run.rover
    axis = int(np.abs(lean).max(axis=0).argmax())
    balance = float(np.degrees(np.arctan(lifting_acceleration(robot, axis))))
    top = reach(lean, 1.15 * balance, least=1)
    marks: list[Mark] = [Curve("tilt", run.time, lean[:, axis], ("pitch", "roll")[axis], 1.25, main=True)]
    if np.abs(lean[:, 1 - axis]).max() > LEAST_ROCKING:
        marks.append(Curve("muted", run.time, lean[:, 1 - axis], ("roll", "pitch")[axis], 0.8))
    marks.append(Band("limit", run.time[[0, -1]], -balance, balance, "within balance", opacity=0.2))
    return Chart("Tilt", clock(run), (Plot(Scale("Tilt", "°", -top, top), tuple(marks)),))


def regimes(run: Trajectory) -> Chart:
    """How a steady push would first move it, along the axis in which the shaking comes nearer to lifting it."""
    robot, weight = run.rover, np.maximum(1 + run.robot.values("demand_z"), 0.05)[:, None]
    demands, lifts = np.abs(pair(run, "demand")) / weight, [lifting_acceleration(robot, axis) for axis in (0, 1)]
    axis = int((demands.max(axis=0) / lifts).argmax())
    lift, peak = lifts[axis], float(demands[:, axis].max())
    right, top = max(1.5, 1.1 * robot.friction), reach(peak, 1.6 * lift, least=0.6, room=1.3)
    heights = np.linspace(lift, top, 30)
    edge, corner = friction_to_rock(robot, axis, heights), min(lift, right)
    marks: list[Mark] = [
        Band("limit", np.array([0, corner, right]), 0, np.array([0, corner, corner]), opacity=0.1),
        Band("robot", np.array([0, corner]), np.array([0, corner]), top, opacity=0.25),
        Band("both", edge, heights, top, opacity=0.45),
        Band("tilt", np.append(edge, max(right, edge[-1])), lift, np.append(heights, top), opacity=0.33),
        Dot("ink", robot.friction, peak, "robot", main=True),
        Note("limit", 0.8 * right, 0.4 * corner, "rests"),
        Note("robot", 0.45 * corner, (0.45 * corner + top) / 2, "slides"),
    ]
    if lift < 0.85 * right:
        marks.append(Note("tilt", max((edge[15] + right) / 2, 0.8 * right), (lift + top) / 2, "rocks"))
        marks.append(Note("both", (lift + edge[-1]) / 2, 0.9 * top, "both"))

    def now(time: float) -> tuple[Mark, ...]:
        return (Dot("ink", robot.friction, float(np.interp(time, run.time, demands[:, axis]))),)

    return Chart(
        "Rest, slide or rock" + ", sideways" * axis,
        Scale("Friction μ", "", 0, right, sets="robot.friction"),
        (Plot(Scale("Acceleration", "g", 0, top), tuple(marks), now),),
    )


def travel(run: Trajectory) -> Chart:
    robot, climbs = run.rover, run.rover.place == "slope"
    length = run.scenario.rubble.length
    way = way_gained(run.robot, run.climb.slope_deg * climbs)
    marks = [Curve("robot", run.time, way, "robot", 1.25, main=True)]
    if robot.drive.speed:
        wheels = run.robot.values("front_wheels" if robot.drive.wheels == "front" else "rear_wheels")
        marks.append(Curve("muted", run.time, wheels, "wheels", 0.8))
    ends = [*(curve.y for curve in marks)]
    if climbs and robot.drive.speed:
        ends.append(np.full(2, highest_place(robot, length) - starting_place(robot, length)))
        marks.append(Curve("limit", run.time[[0, -1]], ends[-1], "top", 0.8, dashed=True))
    low, high = min(0.0, float(np.hstack(ends).min())), max(1e-3, float(np.hstack(ends).max()))
    scale = Scale("Distance", "m", low - 0.05 * (high - low), high + 0.08 * (high - low))
    return Chart("Way up the slope" if climbs else "Way along x", clock(run), (Plot(scale, tuple(marks)),))


def mast(run: Trajectory) -> Chart:
    swing = pair(run, "mast")
    direction, top = main_direction(swing), reach(np.hypot(*swing.T), least=1e-4)
    marks = (Curve("tilt", run.time, swing @ direction, "tip", 1.1, main=True),)
    title = f"Mast{along(direction)}" if run.rover.mast.length else "Mast: none fitted"
    return Chart(title, clock(run), (Plot(Scale("Deflection", "m", -top, top), marks),))
